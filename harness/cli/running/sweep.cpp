#include "harness/cli/running/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>
#include <system_error>

#include "harness/cli/option_values.hpp"
#include "harness/cli/running/progress.hpp"
#include "harness/cli/running/rerun_files.hpp"
#include "harness/cli/text.hpp"
#include "harness/core/installation.hpp"

namespace opsweep {
namespace {

std::vector<std::string> worker_command_for(const Request& request) {
  return {executable_path(), "worker", request.modules};
}

/// With no driver at all, the CPU variants run as they do without `--gpus`.
void check_that_gpus_exist(const std::vector<std::string>& gpus, const std::vector<Machine>& machines) {
  for (std::size_t i = 0; i < gpus.size(); ++i) {
    const Machine& machine = machines[i];
    if (machine.gpu || !machine.driver_cuda) continue;
    throw InputError(fmt::format("--gpus: GPU {} gives {}", gpus[i], machine.no_gpu.value_or("")));
  }
}

/// A full disk stops the run, so that it can be resumed.
template <class Write>
void write_or_stop(Write write) {
  try {
    write();
  } catch (const std::system_error& error) {
    if (is_lack_of_room(error)) throw Stopped(error.what());
    throw;
  }
}

void admit(const WorkerPool& workers, Manifest manifest, ResultsFolder& folder) {
  const std::vector<Machine> machines = workers.machines();
  manifest.machine = machines.front();
  for (const Machine& machine : machines) {
    if (machine.gpu_model() == manifest.machine.gpu_model()) continue;
    throw InputError(fmt::format("--gpus: one folder holds one model, and these are {} and {}",
                                 manifest.machine.gpu_model().value_or("none"),
                                 machine.gpu_model().value_or("none")));
  }
  write_or_stop([&] { folder.admit(std::move(manifest)); });
}

/// New cases come first, and then those that were retried least, so that short runs get round to them all.
Cases due_cases(const Request& request, const Cases& cases, const JournalSet& journals) {
  std::vector<std::pair<int, const Case*>> by_attempts;
  std::size_t retried = 0;
  for (const Case* c : cases) {
    const Row* row = journals.find(c->id());
    if (row != nullptr && !request.retry.contains(row->outcome.status)) continue;
    by_attempts.emplace_back(row != nullptr ? row->attempt : 0, c);
    retried += row != nullptr ? 1 : 0;
  }
  std::ranges::stable_sort(by_attempts, {}, [](const auto& entry) { return entry.first; });
  Cases due;
  for (const auto& [attempts, c] : by_attempts) due.push_back(c);

  if (const std::size_t finished = cases.size() - due.size(); finished > 0)
    tell(fmt::format("resuming: {} of {} already finished", finished, counted(cases.size(), "case")));
  if (retried > 0) tell("retrying " + counted(retried, "case"));
  return due;
}

/// A worker loads a module when it first needs it, which may be after a rebuild.
void check_modules(const Request& request, const ResultsFolder& folder, WriteTimes& when_checked) {
  WriteTimes times = write_times_of_modules(request.modules);
  if (times == when_checked) return;
  folder.check_files(
      {.executable = folder.manifest().executable, .modules = hashes_of_modules(request.modules)});
  when_checked = std::move(times);
}

void run_cases(WorkerPool& workers, Workers afterwards, const Cases& due, const Request& request,
               ResultsFolder& folder, SweepEnd& end) {
  Progress progress(due.size());
  WriteTimes modules_checked;
  const auto record = [&](const Case& c, Row row) {
    if (row.outcome.status != Status::fault) check_modules(request, folder, modules_checked);
    const Row* earlier = folder.journals().find(row.label.id);
    const bool is_news = earlier == nullptr || earlier->outcome.status != row.outcome.status;
    progress.finished(folder.append(std::move(row)));
    end.unfinished.erase(&c);
    end.has_advanced |= is_news;
    folder.refresh_tables();
  };
  workers.run(due, request.may_overlap,
              {.starting = [&](const Case& c) { progress.starting(c); }, .finished = record}, afterwards);
}

bool try_to_write_tables(ResultsFolder& folder) {
  try {
    folder.write_final_tables();
    return true;
  } catch (const std::system_error& error) {
    tell(fmt::format("the tables are behind the journal: {}", error.what()));
    return false;
  }
}

}  // namespace

std::vector<std::string> chosen_gpus(const Request& request) {
  if (!request.gpus) return {};
  std::vector<std::size_t> numbers = gpu_numbers(*request.gpus);
  if (numbers.empty()) {
    const StopRequest stop;
    numbers.resize(Supervisor(worker_command_for(request), stop, [](const Machine&) {}).visible_gpus());
    std::iota(numbers.begin(), numbers.end(), 0);
  }
  return visible_devices_for(numbers);
}

Sweeper::Sweeper(const Request& request, const std::vector<std::string>& gpus, double deadline)
    : stop_(deadline),
      workers_(
          worker_command_for(request), gpus, stop_,
          [this](const Machine& machine) {
            if (check_worker_) check_worker_(machine);
          },
          // Other modules may hold other kernels for the calibration.
          request.modules == installed_path("lib/opsweep/ptx")) {
  check_that_gpus_exist(gpus, workers_.machines());
}

void Sweeper::run_or_stop(const Request& request, ResultsFolder& folder) {
  Cases cases;
  for (const Case& c : request.experiment.cases) cases.push_back(&c);
  const SweepEnd end = run(request, cases, folder, Workers::stay);
  if (!end.unfinished.empty() || !end.has_tables)
    throw Stopped(
        fmt::format("finished cases are saved in {}; the same command resumes", request.folder.string()));
}

SweepEnd Sweeper::run(const Request& request, const Cases& cases, ResultsFolder& folder, Workers workers) {
  const Manifest manifest = manifest_of(request);
  admit(workers_, manifest, folder);
  write_or_stop([&] { save_rerun_files(request); });
  // A worker that replaces another may come from a newer build.
  check_worker_ = [&](const Machine& machine) {
    Manifest now = manifest_of_build(request);
    now.machine = machine;
    folder.check(now);
  };

  const Cases due = due_cases(request, cases, folder.journals());
  SweepEnd end{.unfinished = {due.begin(), due.end()}};
  try {
    folder.refresh_tables();
    if (!due.empty() && workers_.is_calibration_due()) {
      tell("measuring this machine's limits");
      workers_.calibrate();
      admit(workers_, manifest, folder);
    }
    const Ceilings before = machine().ceilings_gb_per_s;
    run_cases(workers_, workers, due, request, folder, end);
    if (machine().ceilings_gb_per_s != before) admit(workers_, manifest, folder);
  } catch (const InputError&) {  // The build has changed, so the same command would not resume.
    try_to_write_tables(folder);
    throw;
  } catch (const std::exception& error) {
    end.is_out_of_time = dynamic_cast<const OutOfTime*>(&error) != nullptr;
    tell(error.what());
  }
  end.has_tables = try_to_write_tables(folder);
  return end;
}

}  // namespace opsweep
