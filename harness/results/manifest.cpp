#include "harness/results/manifest.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "harness/core/content_hash.hpp"
#include "harness/core/errors.hpp"
#include "harness/core/file.hpp"

namespace opsweep {
namespace {

/// The first name that both have, with different hashes.
std::optional<std::string> first_changed(const Hashes& before, const Hashes& after) {
  for (const auto& [name, hash] : before) {
    const auto found = after.find(name);
    if (found != after.end() && found->second != hash) return name;
  }
  return std::nullopt;
}

std::vector<std::filesystem::path> modules_in(const std::filesystem::path& folder) {
  namespace fs = std::filesystem;
  std::vector<fs::path> files;
  for (const fs::path& file :
       fs::recursive_directory_iterator(folder, fs::directory_options::follow_directory_symlink)) {
    if (file.extension() == ".ptx") files.push_back(file);
  }
  return files;
}

/// Not an object, whose keys would each be searched for among those before it when it is read.
using LabelList = std::vector<std::pair<std::string, std::string>>;

}  // namespace

Manifest Manifest::read(const std::filesystem::path& file) {
  try {
    const Json json = Json::parse(read_file(file));
    if (const Json& version = json.at("format_version"); version != format_version) {
      throw InputError(fmt::format("{} has format_version {}, and this opsweep writes {}", file.string(),
                                   json_text(version), format_version));
    }
    const LabelList labels = json.value("labels", LabelList{});
    return {.commit = json.at("commit").get<std::string>(),
            .executable = json.at("executable").get<std::string>(),
            .experiment_json = json_text(json.at("experiment")),
            .modules = json.at("modules").get<Hashes>(),
            .data = json.at("data").get<Hashes>(),
            .machine = json.at("machine").get<Machine>(),
            .user_modules = json.value("own_modules", Hashes{}),
            .cases = json.value("cases", std::vector<std::string>{}),
            .labels = {labels.begin(), labels.end()},
            .operators = json.value("operators", Json::object()),
            .buffers = json.value("buffers", Json::object())};
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("{} is not an opsweep manifest ({})", file.string(), error.what()));
  }
}

std::string Manifest::text() const {
  const Json json{{"format_version", format_version},
                  {"commit", commit},
                  {"executable", executable},
                  {"experiment", Json::parse(experiment_json)},
                  {"modules", modules},
                  {"data", data},
                  {"machine", machine},
                  {"operators", operators},
                  {"buffers", buffers},
                  {"own_modules", user_modules},
                  {"cases", cases},
                  {"labels", LabelList(labels.begin(), labels.end())}};
  return json_text(json, 2) + '\n';
}

std::optional<std::string> Manifest::conflict_in_files(const Manifest& next) const {
  if (executable != next.executable) return fmt::format("another build of opsweep (commit {})", commit);
  if (const auto module = first_changed(modules, next.modules))
    return "another version of the module " + *module;
  if (modules != next.modules) return "another set of modules";
  if (const auto file = first_changed(data, next.data)) return "other data in " + *file;
  return std::nullopt;
}

std::optional<std::string> Manifest::conflict_with(const Manifest& next) const {
  if (auto conflict = conflict_in_files(next)) return conflict;
  if (machine.gpu_model() != next.machine.gpu_model()) {
    return fmt::format("another GPU (then {}, now {})", machine.gpu_model().value_or("none"),
                       next.machine.gpu_model().value_or("none"));
  }
  return std::nullopt;
}

std::string hash_of_file(const std::filesystem::path& file) { return hash_of_bytes(read_file(file)); }

Hashes hashes_of_modules(const std::filesystem::path& folder) {
  Hashes hashes;
  for (const auto& file : modules_in(folder)) hashes[file.lexically_relative(folder)] = hash_of_file(file);
  return hashes;
}

WriteTimes write_times_of_modules(const std::filesystem::path& folder) {
  WriteTimes times;
  for (const auto& file : modules_in(folder)) times.push_back(std::filesystem::last_write_time(file));
  return times;
}

}  // namespace opsweep
