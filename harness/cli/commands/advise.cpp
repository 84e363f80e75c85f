#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "harness/advice/workload.hpp"
#include "harness/cli/advice_tables.hpp"
#include "harness/cli/option_values.hpp"
#include "harness/cli/python.hpp"
#include "harness/cli/running/rerun_files.hpp"
#include "harness/cli/running/sweep.hpp"
#include "harness/cli/tally.hpp"
#include "harness/cli/text.hpp"
#include "harness/core/installation.hpp"
#include "harness/results/statistics.hpp"
#include "harness/yaml/yaml_text.hpp"
#include "operators/registry.hpp"

namespace opsweep {
namespace {

/// The workload's cases, measured under other layouts in a results folder of their own.
class Trials {
 public:
  Trials(const Request& workload, Sweeper& sweeper)
      : tasks_(workload.experiment.cases), request_(workload), sweeper_(sweeper) {
    request_.folder /= "trials";
    folder_.emplace(open_folder(request_));
    request_.experiment.cases.clear();
    if (const std::size_t kept = folder_->journals().rows().size(); kept != 0)
      tell(fmt::format("resuming: {} already finished", counted(kept, "trial")));
  }

  /// Throws Stopped if they are interrupted.
  std::vector<std::optional<advice::Measured>> measure(const std::vector<advice::Trial>& trials) {
    ResultsFolder& folder = folder_.value();
    std::vector<Case>& fresh = request_.experiment.cases;
    fresh.clear();
    std::vector<std::string> ids;
    for (const advice::Trial& trial : trials) {
      Case c = advice::case_of(tasks_[trial.task], trial);
      ids.push_back(c.id());
      if (folder.journals().find(c.id()) == nullptr && std::ranges::count(ids, c.id()) == 1)
        fresh.push_back(std::move(c));
    }
    // Even with none to run, the folder must be checked against this build and GPU.
    if (!fresh.empty() || !std::exchange(is_checked_, true)) sweeper_.run_or_stop(request_, folder);

    std::vector<std::optional<advice::Measured>> results;
    for (const std::string& id : ids) {
      const Outcome& outcome = folder.journals().find(id)->outcome;
      if (outcome.status == Status::wrong_result || outcome.status == Status::fault) has_failed = true;
      if (outcome.status != Status::ok) last_refusal = outcome.message;
      results.push_back(advice::measured_in(outcome));
    }
    return results;
  }

  bool has_failed = false;
  std::string last_refusal;

 private:
  const std::vector<Case>& tasks_;
  Request request_;
  Sweeper& sweeper_;
  std::optional<ResultsFolder> folder_;
  bool is_checked_ = false;
};

/// Writes the advice as an experiment and runs that. Gives the lines their times.
void run_advice(const Request& workload, Sweeper& sweeper, ResultsFolder& folder,
                std::vector<AdviceLine>& lines) {
  std::vector<std::pair<std::string, advice::Advice>> named;
  named.reserve(lines.size());
  for (const AdviceLine& line : lines) named.emplace_back(line.name, line.advice);
  const std::string json = workload.experiment.json_with_paths(
      [&](const FileRead& input) { return path_from(workload.folder, input); });
  const std::filesystem::path file = workload.folder / "advice.yaml";
  replace_file(file, "# What `opsweep advise` chose for each budget.\n" +
                         yaml_text(advice::experiment_json(json, workload.experiment.cases, named)));

  Request request = workload;
  request.experiment = read_experiment(file, operator_descriptions(), {}, plan_of_sql);
  sweeper.run_or_stop(request, folder);
  Tally tally;
  for (AdviceLine& line : lines) line.ms = line.advice.best ? std::optional(0.0) : std::nullopt;
  for (const Case& c : request.experiment.cases) {
    const Outcome& outcome = folder.journals().find(c.id())->outcome;
    tally.add(c.id(), outcome);
    const auto timing = timing_of(outcome);
    std::optional<double>& ms =
        std::ranges::find(lines, c.count("device_memory_limit"), [](const AdviceLine& line) {
          return line.advice.budget;
        })->ms;
    ms = ms && timing ? std::optional(*ms + timing->ms.median) : std::nullopt;
  }
  if (tally.count(Status::ok) != tally.cases() || tally.unverified != 0) tally.print();
}

ExitStatus advise_on(const Request& workload, const std::vector<u64>& budgets,
                     std::optional<double> other_link, double deadline) {
  const std::vector<advice::Task> tasks = advice::tasks_of(workload.experiment.cases);
  Sweeper sweeper(workload, {}, deadline);
  if (const auto& reason = sweeper.machine().no_gpu)
    throw Unsupported(fmt::format("advise measures on a GPU, and found none: {}", *reason));
  ResultsFolder folder = open_folder(workload);
  Request nothing_yet = workload;
  nothing_yet.experiment.cases.clear();
  sweeper.run_or_stop(nothing_yet, folder);

  Trials trials(workload, sweeper);
  const advice::Measure measure = [&](const auto& some) { return trials.measure(some); };
  tell("measuring what each column costs in each place");
  const advice::CostModel model(tasks, measure);
  std::vector<AdviceLine> lines;
  for (const u64 budget : budgets) {
    const std::string name = human_integer(static_cast<i64>(budget)) + 'B';
    tell(fmt::format("trying layouts for {}; some may not fit", name));
    lines.push_back({name, advice::advise(model, tasks.size(), budget, measure)});
  }
  if (std::ranges::none_of(lines, [](const AdviceLine& line) { return line.advice.best.has_value(); })) {
    tell("no layout ran within any budget; the last one gave: " + trials.last_refusal);
    return ExitStatus::case_failed;
  }

  tell("running the advice");
  run_advice(workload, sweeper, folder, lines);
  const std::optional<double> link = folder.manifest().machine.ceilings_gb_per_s.to_gpu;
  if (other_link && !link) tell("there is no estimate, since this link's rate could not be measured");
  for (auto& [name, advice, ms, estimated_ms] : lines) {
    if (advice.best && ms && link && other_link)
      estimated_ms = advice::estimated_ms(*ms, model.ms_on_gpu(advice.best->layout), *other_link / *link);
  }
  replace_file(workload.folder / "advice.csv", advice_csv(lines, other_link));
  print_advice(lines, other_link);
  tell(fmt::format("the advice and its results are saved in {}", workload.folder.string()));
  if (trials.has_failed)
    tell("some trials went wrong; `opsweep status` on the folder trials in there lists them");
  try_to_draw("advise", workload.folder);
  const bool is_whole =
      std::ranges::all_of(lines, [](const AdviceLine& line) { return line.ms.has_value(); });
  return is_whole && !trials.has_failed ? ExitStatus::success : ExitStatus::case_failed;
}

}  // namespace

ExitStatus advise_command(const Arguments& arguments) {
  const double start = now_in_seconds();
  ExperimentCommandLine line(
      "opsweep advise FILE --gpu-memory SIZE,... [-o DIR] [OPTIONS]",
      "Finds where each input column of an experiment should live, and how it should be stored.\n"
      "Run again on the same DIR, it resumes.");
  std::optional<std::string> sizes;
  std::optional<std::string> output;
  std::optional<std::string> link;
  std::optional<std::string> max_time;
  line.add_options()("gpu-memory", optional_value(sizes, "SIZE,..."), "the budgets, as in 512MiB,2GiB");
  line.add_options()("output,o", optional_value(output, "DIR"),
                     "the folder; by default out/NAME-advice for NAME.yaml");
  line.add_options()("link-gb-per-s", optional_value(link, "RATE"),
                     "also estimate the times over a link of this rate");
  line.add_options()("max-time", optional_value(max_time, "TIME"), "stop after this long, as in 55m");
  if (!line.parse(arguments)) return ExitStatus::success;
  if (!sizes) line.refuse("--gpu-memory is missing");
  if (output && output->empty()) line.refuse("-o needs the name of a folder");
  const std::vector<u64> budgets = sizes_in(sizes.value(), "--gpu-memory");
  const std::optional<double> other_link =
      link ? std::optional(rate_in(*link, "--link-gb-per-s")) : std::nullopt;
  const double deadline = max_time ? start + seconds_in(*max_time, "--max-time") : never;

  Request workload{.experiment = line.read(advice::workload_overrides()),
                   .modules = installed_path("lib/opsweep/ptx")};
  workload.folder =
      output.value_or("out/" + std::filesystem::path(line.operand().value()).stem().string() + "-advice");
  return advise_on(workload, budgets, other_link, deadline);
}

}  // namespace opsweep
