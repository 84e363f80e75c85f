#include "harness/cli/running/profile.hpp"

#include <fmt/format.h>

#include <iostream>

#include "harness/cli/text.hpp"
#include "harness/measure/runner.hpp"
#include "harness/sweep/calibration.hpp"
#include "harness/sweep/describe_machine.hpp"

namespace opsweep {

ExitStatus profile(const Request& request) {
  if (request.cases.size() != 1) {
    throw InputError(
        fmt::format("--profile runs one case, not {}; name it with --only, as `opsweep plan` lists it",
                    request.cases.size()));
  }
  if (request.gpus || request.max_seconds || !request.retry.empty())
    throw InputError(
        "--profile starts no worker and saves nothing, so it takes no --gpus, --max-time or --retry");

  const Case& c = *request.cases.front();
  // `auto` must choose as it does in a run.
  Calibration calibration(false);
  calibration.look_up(describe_machine());
  Runner runner(request.modules);
  runner.set_ceilings(calibration.machine().ceilings_gb_per_s);
  const Outcome outcome = runner.run(c, {}, Runs::once);
  // No time is shown: it would be that of a first run, under a tool.
  std::cout << fmt::format("{} {} {}: {}", c.id(), c.description().name, c.variant().name,
                           status_name(outcome.status));
  if (outcome.details.contains("unverified")) std::cout << ", unverified";
  if (!outcome.message.empty()) std::cout << ", " << printable_lines(outcome.message);
  for (const auto& [name, value] : outcome.answers)
    std::cout << printable(fmt::format(", {} {}", name, value));
  std::cout << '\n';
  if (outcome.status == Status::unsupported) return ExitStatus::nothing_could_run;
  return is_failure(outcome.status) ? ExitStatus::case_failed : ExitStatus::success;
}

}  // namespace opsweep
