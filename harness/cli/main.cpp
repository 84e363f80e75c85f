#include <fmt/format.h>

#include <csignal>
#include <iostream>

#include "harness/cli/commands/commands.hpp"
#include "harness/cli/python.hpp"
#include "harness/cli/text.hpp"
#include "harness/core/errors.hpp"
#include "harness/core/installation.hpp"
#include "harness/core/nearest_word.hpp"
#include "harness/sweep/stop_request.hpp"

namespace opsweep {
namespace {

struct Command {
  const char* name;
  const char* purpose;
  ExitStatus (*run)(const Arguments&) = nullptr;  ///< Null for a command of the Python package.
};

constexpr Command commands[]{
    {"run", "run an experiment, or resume it", run_command},
    {"plan", "check an experiment, and list its cases with their memory needs", plan_command},
    {"submit", "run an experiment as a Slurm job array", submit_command},
    {"status", "show how far a run has come", status_command},
    {"advise", "find where each column should live, for a budget of GPU memory", advise_command},
    {"list", "list operators with their variants, roles and parameters", list_command},
    {"doctor", "describe this machine, its limits and the placements that work", doctor_command},
    {"new", "start a kernel of your own, with an experiment that races it", new_command},
    {"inspect", "list a module's entries, parameters and symbols", inspect_command},
    {"import", "turn a table into column files"},
    {"report", "draw results as an HTML page"},
    {"plot", "draw one figure for a paper"},
    {"compare", "set two runs, or two variants, side by side"},
    {"export", "write results as Parquet, LaTeX or Google Benchmark JSON"},
};

std::string usage() {
  std::string text =
      "Usage: opsweep COMMAND [ARGUMENTS]\n\nMeasures database operators on GPUs.\n\nCommands:\n";
  for (const Command& command : commands) text += fmt::format("  {:<9}{}\n", command.name, command.purpose);
  return text + "\n`opsweep COMMAND --help` says more, and `opsweep --version` names the build.\n";
}

ExitStatus dispatch(const Arguments& words) {
  if (words.empty()) {
    std::cerr << usage();
    return ExitStatus::bad_input;
  }
  const std::string& name = words.front();
  const Arguments arguments(words.begin() + 1, words.end());
  if (name == "worker") return worker_command(arguments);
  if (name == "--help" || name == "-h") {
    std::cout << usage();
    return ExitStatus::success;
  }
  if (name == "--version") {
    std::cout << "opsweep " OPSWEEP_VERSION ", commit " << build_commit() << '\n';
    return ExitStatus::success;
  }
  std::vector<std::string> names;
  for (const Command& command : commands) {
    if (name == command.name && command.run == nullptr) {
      update_tables_among(arguments);
      hand_over_to_python(name, arguments);
    }
    if (name == command.name) return command.run(arguments);
    names.emplace_back(command.name);
  }
  throw InputError(fmt::format("there is no command `{}`; {}", name, suggest(name, names)));
}

ExitStatus explained(const std::exception& error, ExitStatus status) {
  tell(error.what());
  return status;
}

ExitStatus run_program(int argc, char** argv) {
  // A limit on the size of files is then an error like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const ExitStatus status = dispatch({argv + 1, argv + argc});
    if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
    return status;
  } catch (const InputError& error) {
    return explained(error, ExitStatus::bad_input);
  } catch (const Stopped& error) {
    return explained(error, ExitStatus::stopped_early);
  } catch (const std::exception& error) {
    return explained(error, ExitStatus::nothing_could_run);
  }
}

}  // namespace
}  // namespace opsweep

int main(int argc, char** argv) { return static_cast<int>(opsweep::run_program(argc, argv)); }
