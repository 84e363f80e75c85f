#include "harness/sweep/worker.hpp"

#include <cuda_runtime_api.h>
#include <sys/prctl.h>

#include <csignal>
#include <fstream>
#include <nlohmann/json.hpp>

#include "harness/measure/runner.hpp"
#include "harness/sweep/case_message.hpp"
#include "harness/sweep/describe_machine.hpp"
#include "operators/registry.hpp"

namespace opsweep {
namespace {

int visible_gpus() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

Outcome run_case(Runner& runner, const Json& message, const Channel& supervisor) {
  try {
    runner.set_ceilings(message.at("ceilings"));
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
  // When memory runs out, the system should end this process, which costs one case, and no other.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  supervisor.send({{"machine", describe_machine()}, {"gpus", visible_gpus()}});

  Runner runner(modules);
  while (const std::optional<Json> message = supervisor.receive()) {
    if (message->contains("free_columns")) {
      runner.free_columns();
      continue;
    }
    const Outcome outcome = run_case(runner, *message, supervisor);
    supervisor.send(
        {{"outcome", outcome}, {"answer_table", outcome.answer_table}, {"probed", outcome.probed}});
  }
}

}  // namespace opsweep
