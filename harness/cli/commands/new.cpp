#include <fmt/format.h>

#include <set>
#include <system_error>

#include "harness/cli/arguments.hpp"
#include "harness/cli/installation.hpp"
#include "harness/cli/text.hpp"
#include "harness/core/nearest_word.hpp"

namespace opsweep {
namespace {

namespace fs = std::filesystem;

std::string template_named(const std::string& name, const fs::path& templates) {
  std::set<std::string> names;
  for (const fs::path& file : fs::directory_iterator(templates)) names.insert(file.stem());
  if (names.contains(lower_case(name))) return lower_case(name);
  throw InputError(fmt::format("there is no start for '{}'; did you mean '{}'? Choose from {}", name,
                               nearest_word(name, {names.begin(), names.end()}), fmt::join(names, ", ")));
}

}  // namespace

ExitStatus new_command(const Arguments& arguments) {
  CommandLine line(
      "opsweep new OPERATOR DIR",
      "Writes DIR/OPERATOR.cu, a working start for your own kernels, and an experiment that runs it.");
  // The command line takes one operand, which is the second.
  const bool names_operator = !arguments.empty() && !arguments.front().starts_with('-');
  if (!line.parse({arguments.begin() + (names_operator ? 1 : 0), arguments.end()}))
    return ExitStatus::success;
  if (!names_operator || line.operand().value_or("").empty()) line.refuse("it needs an OPERATOR and a DIR");

  const fs::path templates = installed_path("share/opsweep/examples/templates");
  const std::string name = template_named(arguments.front(), templates);
  const fs::path folder = *line.operand();
  const fs::path module = folder / (name + ".cu");
  const fs::path experiment = folder / (name + ".yaml");
  try {
    for (const fs::path& file : {module, experiment}) {
      if (fs::exists(fs::symlink_status(file)))
        throw InputError(fmt::format("{} exists already; nothing was written", file.string()));
    }
    fs::create_directories(folder);
    for (const fs::path& file : {module, experiment}) {
      fs::copy_file(templates / file.filename(), file);
      fs::permissions(file, fs::perms::owner_write, fs::perm_options::add);
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("cannot write to {}: {}", folder.string(), error.code().message()));
  }
  tell(fmt::format("wrote {} and {}; `opsweep plan` checks the experiment, and `opsweep run` runs it",
                   module.string(), experiment.string()));
  return ExitStatus::success;
}

}  // namespace opsweep
