#include <fmt/format.h>
#include <sys/utsname.h>

#include <algorithm>

#include "harness/cli/option_values.hpp"
#include "harness/cli/python.hpp"
#include "harness/cli/running/profile.hpp"
#include "harness/cli/running/run_request.hpp"
#include "harness/cli/running/run_summary.hpp"
#include "harness/cli/running/sweep.hpp"
#include "harness/cli/slurm.hpp"
#include "harness/cli/text.hpp"
#include "harness/sweep/stop_request.hpp"

namespace opsweep {
namespace {

namespace po = boost::program_options;

/// With the host in it, a shard that starts on a second machine while it lives on the first shares no file.
std::string journal_name_of(Shard shard) {
  utsname system{};
  uname(&system);
  return fmt::format("{}-of-{}.{}", shard.index, shard.count, system.nodename);
}

void tell_of_rows_left_out(const ResultsFolder& folder) {
  const std::size_t left_out =
      folder.journals().rows().size() - folder.journals().current_rows(folder.manifest()).size();
  if (left_out == 0) return;
  tell(fmt::format("the tables leave out {} measured before a module changed; the journal keeps them",
                   counted(left_out, "row")));
}

}  // namespace

ExitStatus run_command(const Arguments& arguments) {
  const double start = now_in_seconds();
  SweepCommandLine line("opsweep run FILE [-o DIR] [OPTIONS]",
                        "Runs an experiment. Run again on the same DIR, it resumes.");
  std::optional<std::string> shard_text;
  std::optional<std::string> submission;
  bool is_profiled = false;
  bool is_array_task = false;
  line.add_options()("shard", optional_value(shard_text, "I/N"),
                     "run part I of N, from 0; all parts share DIR");
  line.add_options()("profile", po::bool_switch(&is_profiled),
                     "run one case once, in this process, and save nothing");
  line.add_options()("array-task", po::bool_switch(&is_array_task),
                     "as `submit` runs it: draw no report, and requeue at --max-time");
  line.add_options()("submitted", optional_value(submission, "SAVED"),
                     "run FILE as it was when `submit` saved it there");
  if (!line.parse(arguments)) return ExitStatus::success;
  const std::optional<Shard> shard = shard_text ? std::optional(shard_in(*shard_text)) : std::nullopt;
  const Request request = line.request(submission);
  if (is_profiled) return profile(request);

  const Cases cases = shard ? share_of(request.cases, *shard) : request.cases;
  if (cases.empty()) {
    tell("this shard has nothing to do: there are fewer groups of cases that share data than shards");
    return ExitStatus::success;
  }
  const std::vector<std::string> gpus = chosen_gpus(request);
  ResultsFolder folder = open_folder(request, shard ? journal_name_of(*shard) : "");
  const SweepEnd end =
      Sweeper(request, gpus, start + request.max_seconds.value_or(never)).run(request, cases, folder);

  const RunSummary summary(cases, folder.journals(), end.unfinished);
  summary.print(request.folder);
  tell_of_rows_left_out(folder);
  if (!end.unfinished.empty() || !end.has_tables) {
    if (end.is_out_of_time && !end.has_advanced) tell("no case was gained in that time; give it more");
    tell(fmt::format("finished cases are saved in {}; the same command resumes", request.folder.string()));
    if (is_array_task && end.is_out_of_time && end.has_advanced) requeue_this_job();
    return ExitStatus::stopped_early;
  }
  if (!folder.manifest().machine.gpu && summary.count(Status::ok) > 0 &&
      summary.count(Status::unsupported) > 0) {
    tell("no GPU was found, so only the CPU variants ran");
  }
  tell(fmt::format("results are saved in {}", request.folder.string()));
  const std::size_t elsewhere = std::ranges::count_if(
      request.cases, [&](const Case* c) { return folder.journals().find(c->id()) == nullptr; });
  if (elsewhere > 0) tell(fmt::format("other shards have {} to go", counted(elsewhere, "case")));
  if (elsewhere == 0 && !is_array_task) try_to_draw("report", request.folder);
  return summary.exit_status();
}

}  // namespace opsweep
