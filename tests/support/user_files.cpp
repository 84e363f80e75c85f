#include "tests/support/user_files.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "harness/experiment/kernel_values.hpp"
#include "harness/module/read_module.hpp"
#include "harness/sweep/case_label.hpp"
#include "harness/sweep/case_message.hpp"

namespace opsweep::testing {

namespace fs = std::filesystem;

fs::path example(const fs::path& relative) { return installed_path("share/opsweep/examples") / relative; }

std::string text_of(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

Value template_module(const std::string& operator_name) {
  ModuleFile module;
  module.label = operator_name + ".cu";
  module.file = example("templates") / module.label;
  module.content_hash = hash_of_module(module.file);
  return std::make_shared<const ModuleFile>(module);
}

fs::path write_user_file(const fs::path& name, std::string_view content) {
  static const struct Folder {
    fs::path path = fs::temp_directory_path() / ("opsweep-user-files-" + std::to_string(getpid()));
    ~Folder() { fs::remove_all(path); }
  } folder;
  fs::path file = folder.path / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

Experiment read_benchmark(const std::string& keys, const std::vector<std::string>& overrides) {
  const fs::path file = write_user_file("sweep.yaml", "repetitions: 2\nbenchmarks:\n  - {" + keys + "}\n");
  return read_experiment(file, operator_descriptions(), overrides);
}

std::string refusal_of(const std::string& keys, const std::vector<std::string>& overrides) {
  try {
    read_benchmark(keys, overrides);
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

std::string column_of(const Experiment& experiment, const std::string& column) {
  std::string cells;
  for (const Case& c : experiment.cases) {
    const Json cell = Json(label_of(c)).value(column, Json("-"));
    cells += (cells.empty() ? "" : " ") + (cell.is_string() ? cell.get<std::string>() : cell.dump());
  }
  return cells;
}

Case as_received(const Case& c) {
  return case_from_message(Json::parse(json_text(case_message(c))), operator_descriptions());
}

Outcome run_benchmark(const std::string& keys) {
  return run_case(as_received(read_benchmark(keys).cases.at(0)));
}

::testing::AssertionResult all_verify(const Experiment& experiment) {
  for (const Case& c : experiment.cases) {
    const Outcome outcome = run_case(as_received(c));
    if (outcome.status == Status::unsupported && outcome.message.starts_with("host+direct")) continue;
    if (outcome.status != Status::ok || outcome.details.contains("unverified"))
      return ::testing::AssertionFailure() << json_text(label_of(c)) << ": " << json_text(outcome);
  }
  return ::testing::AssertionSuccess();
}

}  // namespace opsweep::testing
