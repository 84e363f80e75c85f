#include "harness/cli/running/run_request.hpp"

#include <fmt/format.h>

#include <system_error>

#include "harness/cli/option_values.hpp"
#include "harness/cli/running/submission.hpp"
#include "harness/core/installation.hpp"
#include "harness/experiment/files_read.hpp"
#include "harness/sweep/operator_records.hpp"
#include "harness/sweep/stop_request.hpp"

namespace opsweep {
namespace {

namespace fs = std::filesystem;
namespace po = boost::program_options;

Cases chosen_cases(const std::vector<Case>& all, const std::vector<std::string>& only) {
  std::set<std::string> unknown;
  for (const std::string& list : only) {
    for (const std::string& id : items_of(list, "--only")) unknown.insert(id);
  }
  Cases cases;
  for (const Case& c : all) {
    if (only.empty() || unknown.erase(c.id()) != 0) cases.push_back(&c);
  }
  if (unknown.empty()) return cases;
  throw InputError(fmt::format("--only: the experiment has no case '{}'; `opsweep plan` lists its cases",
                               *unknown.begin()));
}

/// Every results folder has an experiment.yaml, so that name would not tell one rerun from another.
fs::path default_folder(const fs::path& file) {
  const fs::path beside = fs::weakly_canonical(fs::absolute(file).parent_path());
  const bool is_rerun =
      file.filename() == folder_names::experiment && fs::exists(beside / folder_names::manifest);
  return fs::path("out") / (is_rerun ? beside.filename().string() + "-rerun" : file.stem().string());
}

}  // namespace

SweepCommandLine::SweepCommandLine(std::string_view usage, std::string_view purpose)
    : ExperimentCommandLine(usage, purpose) {
  add_options()("output,o", optional_value(folder_, "DIR"),
                "the results folder; by default out/NAME for NAME.yaml");
  add_options()("only", po::value(&only_)->value_name("CASE"),
                "run only the case with this id; may be repeated");
  add_options()("retry", po::value(&retry_)->value_name("STATUS,..."),
                "run again the cases that ended so, as in fault,timeout");
  add_options()("max-time", optional_value(max_time_, "TIME"), "stop after this long, as in 55m");
  add_options()("gpus", optional_value(gpus_, "LIST"),
                "run a worker on each of these visible GPUs, as in 0,1 or all");
  add_options()("overlap", po::bool_switch(&may_overlap_),
                "with --gpus, let cases that use the link or the CPU overlap");
  add_options()("modules", optional_value(modules_, "DIR"), "load the kernels from DIR/TARGET/NAME.ptx");
}

Request SweepCommandLine::request(const std::optional<std::string>& submission) const {
  Request request{.modules = modules_.value_or(installed_path("lib/opsweep/ptx")),
                  .retry = statuses_to_retry(retry_),
                  .gpus = gpus_,
                  .may_overlap = may_overlap_};
  if (max_time_) request.max_seconds = seconds_in(*max_time_, "--max-time");
  if (gpus_) static_cast<void>(gpu_numbers(*gpus_));
  if (folder_ && folder_->empty()) refuse("-o needs the name of a folder");
  if (!fs::is_directory(request.modules))
    throw InputError(fmt::format("there is no folder of modules at {}", request.modules.string()));
  if (submission && !overrides().empty()) refuse("a submitted experiment takes no --set");
  request.experiment = submission && operand() ? read_submission(*submission, *operand()) : read();
  request.cases = chosen_cases(request.experiment.cases, only_);
  request.folder = folder_.value_or(default_folder(operand().value()));
  return request;
}

Arguments SweepCommandLine::for_run(const Request& request, const fs::path& submission) const {
  Arguments words{fs::absolute(operand().value()), "--output=" + request.folder.string(),
                  "--submitted=" + submission.string()};
  for (const std::string& id : only_) words.push_back("--only=" + id);
  for (const std::string& statuses : retry_) words.push_back("--retry=" + statuses);
  if (max_time_) words.push_back("--max-time=" + *max_time_);
  if (gpus_) words.push_back("--gpus=" + *gpus_);
  if (may_overlap_) words.emplace_back("--overlap");
  if (modules_) words.push_back("--modules=" + *modules_);
  return words;
}

Manifest manifest_of_build(const Request& request) {
  return {.commit = build_commit(),
          .executable = hash_of_file(executable_path()),
          .modules = hashes_of_modules(request.modules)};
}

Manifest manifest_of(const Request& request) {
  Manifest manifest = manifest_of_build(request);
  manifest.experiment_json = request.experiment.resolved_json;
  record_operators(request.experiment.cases, manifest);
  for (const Case& c : request.experiment.cases) {
    manifest.cases.push_back(c.id());
    if (!c.label().empty()) manifest.labels[manifest.cases.back()] = c.label();
    for (const FileRead& file : files_read(c))
      (file.kind == FileRead::Kind::module ? manifest.user_modules : manifest.data)[file.label] =
          file.content_hash;
  }
  return manifest;
}

ResultsFolder open_folder(const Request& request, const std::string& shard) {
  try {
    return ResultsFolder(request.folder, shard);
  } catch (const std::system_error& error) {
    const std::string message =
        fmt::format("cannot keep results in {}: {}", request.folder.string(), error.code().message());
    if (is_lack_of_room(error)) throw Stopped(message);
    throw InputError(message);
  }
}

}  // namespace opsweep
