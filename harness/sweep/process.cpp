#include "harness/sweep/process.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>

namespace opsweep {
namespace {

std::vector<char*> argv_of(std::vector<std::string>& command) {
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (std::string& word : command) argv.push_back(word.data());
  argv.push_back(nullptr);
  return argv;
}

[[noreturn]] void cannot_start(const std::string& program, int error) {
  throw std::system_error(error, std::generic_category(), "cannot start " + program);
}

}  // namespace

bool Ending::succeeded() const { return WIFEXITED(wait_status) && WEXITSTATUS(wait_status) == 0; }

std::string Ending::description() const {
  if (WIFEXITED(wait_status)) return fmt::format("exited with status {}", WEXITSTATUS(wait_status));
  const int signal = WTERMSIG(wait_status);
  return fmt::format("was killed by signal {} ({})", signal, strsignal(signal));
}

Process::Process(std::vector<std::string> command, const Options& options) {
  const std::vector<char*> argv = argv_of(command);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  // Duplicating a descriptor onto itself clears its close-on-exec flag, in the child only.
  if (const auto shared = options.shared_descriptor)
    posix_spawn_file_actions_adddup2(&actions, *shared, *shared);
  if (options.output_to_standard_error)
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);

  sigset_t blocked;
  sigemptyset(&blocked);
  for (const int signal : options.blocked_signals) sigaddset(&blocked, signal);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &blocked);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  const int error = posix_spawnp(&id_, argv[0], &actions, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) cannot_start(command[0], error);
}

Ending Process::wait() {
  if (!ending_) {
    ending_.emplace();
    TEMP_FAILURE_RETRY(waitpid(id_, &ending_->wait_status, 0));
  }
  return *ending_;
}

Ending Process::kill() {
  if (!ending_) ::kill(id_, SIGKILL);
  return wait();
}

void become(std::vector<std::string> command) {
  const std::vector<char*> argv = argv_of(command);
  execvp(argv[0], argv.data());
  cannot_start(command[0], errno);
}

}  // namespace opsweep
