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
  [[nodiscard]] bool parse(const Arguments& arguments, std::size_t max_operands = 1);

  /// The arguments that are not options, and the first of them.
  [[nodiscard]] const Arguments& operands() const { return operands_; }
  [[nodiscard]] std::optional<std::string> operand() const {
    return operands_.empty() ? std::nullopt : std::optional(operands_.front());
  }

  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  std::string usage_;
  std::string purpose_;
  boost::program_options::options_description options_{"Options", 100};
  Arguments operands_;
};

/// The command line of a command that takes an experiment FILE and `--set`.
class ExperimentCommandLine : public CommandLine {
 public:
  ExperimentCommandLine(std::string_view usage, std::string_view purpose);

  /// `last_overrides` follow the user's. Throws InputError.
  [[nodiscard]] Experiment read(const std::vector<std::string>& last_overrides = {}) const;
  [[nodiscard]] const std::vector<std::string>& overrides() const { return overrides_; }

 private:
  std::vector<std::string> overrides_;
};

}  // namespace opsweep
