#include "harness/cli/python.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <iostream>
#include <nlohmann/json.hpp>
#include <system_error>

#include "harness/cli/text.hpp"
#include "harness/core/errors.hpp"
#include "harness/core/installation.hpp"
#include "harness/core/process.hpp"
#include "harness/results/json.hpp"

namespace opsweep {
namespace {

/// What to do about a Python that does not work.
std::string remedy() {
  const std::filesystem::path script = installed_path("share/opsweep/set-up-python");
  return fmt::format("set OPSWEEP_PYTHON to the Python to use{}",
                     std::filesystem::exists(script) ? ", or run " + script.string() : "");
}

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string interpreter() {
  if (std::string chosen = environment_variable("OPSWEEP_PYTHON"); !chosen.empty()) return chosen;
  const std::filesystem::path venv = installed_path("share/opsweep/venv");
  if (std::filesystem::exists(venv / "bin/python")) return std::filesystem::canonical(venv) / "bin/python";
  return "python3";
}

/// Also sets the environment that the command needs.
std::vector<std::string> prepare_python(const std::string& command, const Arguments& arguments) {
  std::string search_path = installed_path("share/opsweep/python");
  static const std::string users = environment_variable("PYTHONPATH");
  if (!users.empty()) search_path += ':' + users;
  setenv("PYTHONPATH", search_path.c_str(), 1);
  // Otherwise a csv.py in the user's working folder would be imported in place of Python's own.
  setenv("PYTHONSAFEPATH", "1", 1);

  std::vector<std::string> words{interpreter(), "-m", "opsweep", command};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

}  // namespace

void hand_over_to_python(const std::string& command, const Arguments& arguments) {
  try {
    become(prepare_python(command, arguments));
  } catch (const std::system_error& error) {
    throw std::runtime_error(fmt::format("{}; {}", error.what(), remedy()));
  }
}

std::string plan_of_sql(const std::filesystem::path& file) {
  std::string cause;
  try {
    const auto [ending, output] = reply_of(prepare_python("sql", {"--", file}));
    const Json reply = Json::parse(output, nullptr, false);
    if (reply.contains("refusal")) throw InputError(reply["refusal"].get<std::string>());
    if (reply.contains("select")) return output;
    cause = fmt::format("{} {}", interpreter(), ending.description());
  } catch (const std::system_error& error) {
    cause = error.what();
  }
  throw std::runtime_error(
      fmt::format("reading {} needs Python with DuckDB: {}; {}", file.string(), cause, remedy()));
}

void try_to_draw(const std::string& command, const std::filesystem::path& folder) {
  std::cout.flush();
  std::string cause;
  try {
    const Ending ending = Process(prepare_python(command, {"--", folder}), {}).wait();
    if (ending.succeeded()) return;
    cause = fmt::format("{} {}", interpreter(), ending.description());
    if (interpreter() == "python3") cause += "; " + remedy();
  } catch (const std::system_error& error) {
    cause = fmt::format("{}; {}", error.what(), remedy());
  }
  tell(fmt::format("the {} was not drawn: {}. `opsweep {}` can draw it later.",
                   command == "report" ? "report" : "figure", cause, command));
}

}  // namespace opsweep
