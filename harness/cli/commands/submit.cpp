#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "harness/cli/option_values.hpp"
#include "harness/cli/running/run_request.hpp"
#include "harness/cli/running/submission.hpp"
#include "harness/cli/slurm.hpp"
#include "harness/cli/text.hpp"
#include "harness/core/installation.hpp"

namespace opsweep {
namespace {

namespace fs = std::filesystem;

Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// The script starts where `submit` did, so that relative paths mean the same.
fs::path write_script(const fs::path& file, const std::string& commands) {
  replace_file(
      file, fmt::format("#!/bin/sh\ncd {} || exit\n{}\n", shell_word(fs::current_path().string()), commands));
  return file;
}

/// What the user asked of the array holds for the report too, so that the same partition and account take
/// it.
Arguments flags_for_report(const Arguments& flags) {
  return without_option(without_option(flags, "array", 'a', true), "hold", 'H', false);
}

}  // namespace

ExitStatus submit_command(const Arguments& arguments) {
  SweepCommandLine line(
      "opsweep submit FILE [-o DIR] --shards N [OPTIONS] [-- SBATCH FLAGS]",
      "Runs an experiment as a Slurm job array, and then draws its report. Submitted again, "
      "it resumes.");
  std::optional<std::string> shards_text;
  line.add_options()("shards", optional_value(shards_text, "N"), "how many jobs share the work");
  const auto dashes = std::ranges::find(arguments, "--");
  if (!line.parse({arguments.begin(), dashes})) return ExitStatus::success;
  const Arguments flags(dashes == arguments.end() ? dashes : dashes + 1, arguments.end());
  if (!shards_text) line.refuse("--shards N is missing");
  const std::size_t shards = shard_count_in(*shards_text);
  const Request request = line.request();

  // What every job would refuse is better refused now.
  open_folder(request, "submit").check_files(manifest_of(request));
  if (const std::size_t groups = groups_of(request.cases).size(); groups < shards) {
    tell(fmt::format("cases that share data stay together, so only {} of the {} shards will have work",
                     groups, shards));
  }
  const fs::path slurm = request.folder / folder_names::slurm;
  fs::create_directories(slurm);
  const fs::path submission = save_submission(request.experiment, slurm);
  const std::string name = "opsweep-" + fs::canonical(request.folder).filename().string();

  const std::string run = fmt::format(
      R"(exec {} --array-task --shard "$SLURM_ARRAY_TASK_ID/{}")",
      shell_command(Arguments{executable_path(), "run"} + line.for_run(request, submission)), shards);
  // Of two equal flags, sbatch takes the later. With --wait it is the report that is waited for.
  const std::optional<std::string> array =
      sbatch(Arguments{fmt::format("--array=0-{}", shards - 1), "--job-name=" + name, "--requeue",
                       "--open-mode=append", "--output=" + log_pattern(slurm, "%A_%a.log")} +
                 without_option(flags, "wait", 'W', false),
             write_script(slurm / "array.sh", run));
  if (!array) return ExitStatus::success;
  std::cout << fmt::format("job array {}: {} in {}\n", *array, counted(request.cases.size(), "case"),
                           counted(shards, "shard"))
            << std::flush;

  const std::string folder = fs::absolute(request.folder);
  const std::string report =
      fmt::format("{} &&\nexec {}", shell_command({executable_path(), "status", folder}),
                  shell_command({executable_path(), "report", folder}));
  try {
    const std::optional<std::string> job =
        sbatch(Arguments{"--job-name=" + name + "-report", "--open-mode=append",
                         "--output=" + log_pattern(slurm, "%j-report.log")} +
                   flags_for_report(flags) + Arguments{"--dependency=afterany:" + *array},
               write_script(slurm / "report.sh", report));
    if (job) std::cout << fmt::format("job {}: the report, once they have ended\n", *job);
  } catch (const InputError& error) {
    tell(fmt::format("the array is queued, but not its report: {}. `opsweep report` can draw it later.",
                     error.what()));
  }
  tell(fmt::format("`opsweep status` shows how far {} has come; the logs are in {}", request.folder.string(),
                   slurm.string()));
  return ExitStatus::success;
}

}  // namespace opsweep
