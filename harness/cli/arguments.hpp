#pragma once

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "harness/cli/commands/commands.hpp"
#include "harness/experiment/experiment.hpp"

namespace opsweep {

/// For an option that may be left out, and whose value may be empty.
boost::program_options::value_semantic* optional_value(std::optional<std::string>& value, const char* name);

/// Reads one command's arguments into the variables that its options name.
class CommandLine {
 public:
  CommandLine(std::string_view usage, std::string_view purpose);

  boost::program_options::options_description_easy_init add_options() { return options_.add_options(); }

  /// False if the user asked for help, which has then been printed. Throws InputError.
  [[nodiscard]] bool parse(const Arguments& arguments);

  /// The one argument that is not an option.
  [[nodiscard]] const std::optional<std::string>& operand() const { return operand_; }

  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  std::string usage_;
  std::string purpose_;
  boost::program_options::options_description options_{"Options", 100};
  std::optional<std::string> operand_;
};

/// The command line of a command that takes an experiment FILE and `--set`.
class ExperimentCommandLine : public CommandLine {
 public:
  ExperimentCommandLine(std::string_view usage, std::string_view purpose);

  /// Throws InputError.
  [[nodiscard]] Experiment read() const;
  [[nodiscard]] const std::vector<std::string>& overrides() const { return overrides_; }

 private:
  std::vector<std::string> overrides_;
};

}  // namespace opsweep
