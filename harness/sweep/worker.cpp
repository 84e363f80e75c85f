#include "harness/sweep/worker.hpp"

#include <sys/prctl.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "harness/measure/runner.hpp"
#include "harness/sweep/case_message.hpp"

namespace opsweep {
namespace {

Outcome run_case(Runner& runner, const Json& message, const Channel& supervisor) {
  try {
    return runner.run(case_from_message(message, operator_descriptions()),
                      [&] { supervisor.send({{"data_ready", true}}); });
  } catch (const std::exception& error) {
    return {.status = Status::fault, .message = error.what()};
  }
}

}  // namespace

void serve_cases(const Channel& supervisor, const std::filesystem::path& modules) {
  // A supervisor that died before this line has sent no case, so the loop below ends at once.
  check_call(prctl(PR_SET_PDEATHSIG, SIGKILL), "prctl");
  supervisor.send({{"machine", describe_machine()}});

  Runner runner(modules);
  while (const std::optional<Json> message = supervisor.receive()) {
    supervisor.send({{"outcome", run_case(runner, *message, supervisor)}});
  }
}

}  // namespace opsweep
