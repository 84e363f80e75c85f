#include "harness/cli/slurm.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <iostream>
#include <system_error>

#include "harness/cli/text.hpp"
#include "harness/core/errors.hpp"
#include "harness/core/process.hpp"

namespace opsweep {
namespace {

std::string replaced(std::string_view text, char character, std::string_view replacement) {
  std::string result;
  for (const char& c : text) result += c == character ? replacement : std::string_view(&c, 1);
  return result;
}

}  // namespace

std::string shell_word(std::string_view word) { return '\'' + replaced(word, '\'', R"('\'')") + '\''; }

std::string shell_command(const Arguments& words) {
  std::string command;
  for (const std::string& word : words) command += (command.empty() ? "" : " ") + shell_word(word);
  return command;
}

std::string log_pattern(const std::filesystem::path& folder, std::string_view name) {
  const std::string path = std::filesystem::absolute(folder);
  // A backslash turns all of sbatch's patterns off, so the jobs then share one log.
  if (path.find('\\') != std::string::npos) return replaced(path, '\\', R"(\\)") + "/all.log";
  return fmt::format("{}/{}", replaced(path, '%', "%%"), name);
}

Arguments without_option(const Arguments& flags, std::string_view name, char letter, bool takes_value) {
  const std::string long_form = fmt::format("--{}", name);
  const std::string short_form{'-', letter};
  Arguments rest;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    const std::string& flag = flags[i];
    if (flag == long_form || flag == short_form) {
      i += takes_value ? 1 : 0;
    } else if (!takes_value || !(flag.starts_with(long_form + '=') || flag.starts_with(short_form))) {
      rest.push_back(flag);
    }
  }
  return rest;
}

std::optional<std::string> sbatch(const Arguments& flags, const std::filesystem::path& script) {
  Arguments command{"sbatch", "--parsable"};
  command.insert(command.end(), flags.begin(), flags.end());
  command.push_back(std::filesystem::absolute(script));
  Reply reply;
  try {
    reply = reply_of(command);
  } catch (const std::system_error& error) {
    throw std::runtime_error(
        fmt::format("{}; without Slurm, start each `opsweep run --shard I/N` yourself", error.what()));
  }
  // The last line is "ID" or "ID;CLUSTER". A site may print its own before that.
  std::string line = reply.output.substr(0, reply.output.find_last_not_of('\n') + 1);
  line.erase(0, line.rfind('\n') + 1);
  std::string id = line.substr(0, line.find(';'));
  if (!id.empty() && id.find_first_not_of("0123456789") == std::string::npos) return id;
  std::cout << reply.output;
  if (!reply.ending.succeeded()) throw InputError("sbatch " + reply.ending.description());
  return std::nullopt;
}

void requeue_this_job() {
  // The last task of an array has the array's own SLURM_JOB_ID, which would requeue every task.
  const char* array = std::getenv("SLURM_ARRAY_JOB_ID");
  const char* task = std::getenv("SLURM_ARRAY_TASK_ID");
  if (array == nullptr || task == nullptr) return;
  tell("requeueing this job");
  std::cout.flush();
  Process({"scontrol", "requeue", fmt::format("{}_{}", array, task)}, {}).wait();
}

}  // namespace opsweep
