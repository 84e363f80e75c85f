#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <system_error>

#include "harness/cli/arguments.hpp"
#include "harness/cli/installation.hpp"
#include "harness/cli/progress.hpp"
#include "harness/cli/python.hpp"
#include "harness/cli/run_summary.hpp"
#include "harness/cli/text.hpp"
#include "harness/results/folder.hpp"
#include "harness/sweep/calibration.hpp"
#include "harness/sweep/case_label.hpp"
#include "harness/sweep/supervisor.hpp"

namespace opsweep {
namespace {

namespace fs = std::filesystem;
namespace po = boost::program_options;

/// What the user asked `run` for.
struct Request {
  std::vector<Case> cases;
  std::vector<std::string> row_order;  ///< The ids of the whole experiment, whatever `--only` leaves of it.
  std::string experiment_json;
  fs::path folder;
  fs::path modules;
};

void keep_only(std::vector<Case>& cases, const std::vector<std::string>& ids) {
  std::set<std::string> unknown(ids.begin(), ids.end());
  std::erase_if(cases, [&](const Case& c) { return unknown.erase(c.id()) == 0; });
  if (unknown.empty()) return;
  throw InputError(fmt::format("--only: the experiment has no case '{}'; `opsweep plan` lists its cases",
                               *unknown.begin()));
}

/// Empty if the user only asked for help.
std::optional<Request> read_request(const Arguments& arguments) {
  ExperimentCommandLine line(
      "opsweep run FILE [-o DIR] [--set KEY=VALUE]... [--only CASE]... [--modules DIR]",
      "Runs an experiment. Run again on the same DIR, it resumes.");
  std::optional<std::string> folder;
  std::string modules = installed_path("lib/opsweep/ptx");
  std::vector<std::string> only;
  line.add_options()("output,o",
                     po::value<std::string>()->value_name("DIR")->notifier([&](auto& dir) { folder = dir; }),
                     "the results folder; by default out/NAME for NAME.yaml");
  line.add_options()("only", po::value(&only)->value_name("CASE"),
                     "run only the case with this id; may be repeated");
  line.add_options()("modules", po::value(&modules)->value_name("DIR"),
                     "load the kernels from DIR/TARGET/NAME.ptx");
  if (!line.parse(arguments)) return std::nullopt;

  Experiment experiment = line.read();
  if (folder && folder->empty()) line.refuse("-o needs the name of a folder");
  if (!fs::is_directory(modules))
    throw InputError(fmt::format("there is no folder of modules at {}", modules));
  Request request{.cases = std::move(experiment.cases),
                  .experiment_json = std::move(experiment.resolved_json),
                  .folder = folder.value_or("out" / fs::path(*line.operand()).stem()),
                  .modules = modules};
  for (const Case& c : request.cases) request.row_order.push_back(c.id());
  if (!only.empty()) keep_only(request.cases, only);
  return request;
}

ResultsFolder open_folder(const fs::path& path) {
  try {
    return ResultsFolder(path);
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("cannot keep results in {}: {}", path.string(), error.code().message()));
  }
}

Manifest manifest_of(const Request& request, const std::string& machine_json) {
  Manifest manifest{.commit = build_commit(),
                    .executable = hash_of_file(executable_path()),
                    .experiment_json = request.experiment_json,
                    .modules = hashes_of_modules(request.modules),
                    .machine_json = machine_json};
  for (const Case& c : request.cases) {
    for (const Case::Setting& setting : c.settings()) {
      const auto* column = std::get_if<std::shared_ptr<const ColumnSource>>(&setting.value);
      if (column != nullptr && !(*column)->file.empty())
        manifest.data[(*column)->label] = (*column)->content_hash;
      if (const auto* table = std::get_if<std::shared_ptr<const TableSource>>(&setting.value))
        manifest.data[(*table)->label] = (*table)->content_hash;
    }
  }
  return manifest;
}

void run_unfinished(const Request& request, Supervisor& supervisor, const Ceilings& ceilings,
                    Journal& journal) {
  std::vector<const Case*> unfinished;
  for (const Case& c : request.cases) {
    if (journal.find(c.id()) == nullptr) unfinished.push_back(&c);
  }
  if (const std::size_t finished = request.cases.size() - unfinished.size(); finished > 0) {
    tell(fmt::format("resuming: {} of {} already finished", finished, counted(request.cases.size(), "case")));
  }
  Progress progress(unfinished.size());
  for (const Case* c : unfinished) {
    progress.starting(*c);
    Outcome outcome = supervisor.run(*c);
    outcome.least_ms = least_ms(outcome.traffic, ceilings);
    progress.finished(journal.append({label_of(*c), std::move(outcome)}));
  }
  supervisor.finish();
}

/// Once the first worker is admitted to the folder, the tables are written however the sweep ends.
void sweep(const Request& request, ResultsFolder& folder) {
  const StopRequest stop;
  Calibration calibration;
  // Every worker is checked, since one that replaces another may come from a newer build.
  Supervisor supervisor({executable_path(), "worker", request.modules}, stop,
                        [&](const std::string& machine) {
                          calibration.look_up(machine);
                          folder.admit(manifest_of(request, calibration.machine_json()));
                        });
  std::optional<std::string> interruption;
  try {
    if (calibration.is_due()) {
      tell("measuring this machine's limits");
      calibration.measure(supervisor);
      // Other modules may hold other kernels for it.
      if (request.modules == installed_path("lib/opsweep/ptx")) calibration.keep();
      folder.admit(manifest_of(request, calibration.machine_json()));
    }
    run_unfinished(request, supervisor, calibration.ceilings(), folder.journal());
  } catch (const InputError&) {  // A new worker was refused, so the same command would not resume.
    folder.write_tables(request.row_order);
    throw;
  } catch (const std::exception& error) {
    interruption = error.what();
  }
  folder.write_tables(request.row_order);
  if (interruption) tell(*interruption);
}

}  // namespace

ExitStatus run_command(const Arguments& arguments) {
  const std::optional<Request> request = read_request(arguments);
  if (!request) return ExitStatus::success;
  ResultsFolder folder = open_folder(request->folder);
  sweep(*request, folder);

  const RunSummary summary(request->cases, folder.journal());
  summary.print();
  if (summary.exit_status() == ExitStatus::stopped_early) {
    tell(fmt::format("finished cases are saved in {}; the same command resumes", request->folder.string()));
    return ExitStatus::stopped_early;
  }
  if (!folder.manifest().gpu_model() && summary.count(Status::ok) > 0 &&
      summary.count(Status::unsupported) > 0) {
    tell("no GPU was found, so only the CPU variants ran");
  }
  tell(fmt::format("results are saved in {}", request->folder.string()));
  try_to_draw_report(request->folder);
  return summary.exit_status();
}

}  // namespace opsweep
