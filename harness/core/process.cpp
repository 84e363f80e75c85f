#include "harness/core/process.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

#include "harness/core/file.hpp"

namespace opsweep {
namespace {

std::vector<char*> argv_of(std::vector<std::string>& command) {
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (std::string& word : command) argv.push_back(word.data());
  argv.push_back(nullptr);
  return argv;
}

std::vector<std::string> environment_with(const std::optional<std::string>& variable) {
  std::vector<std::string> environment;
  for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);
  if (!variable) return environment;
  const std::string name = variable->substr(0, variable->find('=') + 1);
  std::erase_if(environment, [&](const std::string& entry) { return entry.starts_with(name); });
  environment.push_back(*variable);
  return environment;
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
  std::vector<std::string> environment = environment_with(options.variable);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  // Duplicating a descriptor onto itself clears its close-on-exec flag, in the child only.
  if (const auto shared = options.shared_descriptor)
    posix_spawn_file_actions_adddup2(&actions, *shared, *shared);
  if (options.output) posix_spawn_file_actions_adddup2(&actions, *options.output, STDOUT_FILENO);
  if (options.errors_go_to_output) posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);

  sigset_t blocked;
  sigemptyset(&blocked);
  for (const int signal : options.blocked_signals) sigaddset(&blocked, signal);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &blocked);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  const int error =
      posix_spawnp(&id_, argv[0], &actions, &attributes, argv.data(), argv_of(environment).data());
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
  if (ending_) return *ending_;
  ::kill(id_, SIGKILL);
  ending_ = {.wait_status = W_EXITCODE(0, SIGKILL)};
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (waitpid(id_, &ending_->wait_status, WNOHANG) == 0 && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return *ending_;
}

Reply reply_of(std::vector<std::string> command, bool with_errors) {
  const Descriptor output = memory_file("output");
  const Ending ending =
      Process(std::move(command), {.output = output.number(), .errors_go_to_output = with_errors}).wait();
  check_call(lseek(output.number(), 0, SEEK_SET), "lseek");
  return {ending, read_rest(output, 0, "a command's output")};
}

void become(std::vector<std::string> command) {
  const std::vector<char*> argv = argv_of(command);
  execvp(argv[0], argv.data());
  cannot_start(command[0], errno);
}

}  // namespace opsweep
