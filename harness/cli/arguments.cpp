#include "harness/cli/arguments.hpp"

#include <fmt/format.h>

#include <boost/program_options/parsers.hpp>
#include <boost/program_options/variables_map.hpp>
#include <iostream>

#include "harness/cli/python.hpp"
#include "harness/cli/text.hpp"
#include "harness/user_kernels/user_module.hpp"
#include "operators/registry.hpp"

namespace opsweep {

namespace po = boost::program_options;

po::value_semantic* optional_value(std::optional<std::string>& value, const char* name) {
  return po::value<std::string>()->value_name(name)->notifier(
      [&value](const std::string& text) { value = text; });
}

CommandLine::CommandLine(std::string_view usage, std::string_view purpose)
    : usage_(usage), purpose_(purpose) {
  add_options()("help,h", "show this help");
}

bool CommandLine::parse(const Arguments& arguments, std::size_t max_operands) {
  // An abbreviation in someone's script would break when a new option begins the same way.
  constexpr int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
  try {
    const po::parsed_options parsed = po::command_line_parser(arguments).options(options_).style(style).run();
    po::variables_map values;
    po::store(parsed, values);
    if (values.contains("help")) {
      std::cout << "Usage: " << usage_ << "\n\n" << purpose_ << "\n\n" << options_;
      return false;
    }
    po::notify(values);
    operands_ = po::collect_unrecognized(parsed.options, po::include_positional);
    if (operands_.size() > max_operands)
      refuse(fmt::format("unexpected argument '{}'", operands_[max_operands]));
    return true;
  } catch (const po::error& error) {
    refuse(error.what());
  }
}

void CommandLine::refuse(std::string_view cause) const {
  throw InputError(fmt::format("{}\nUsage: {}", cause, usage_));
}

ExperimentCommandLine::ExperimentCommandLine(std::string_view usage, std::string_view purpose)
    : CommandLine(usage, purpose) {
  add_options()("set", po::value(&overrides_)->value_name("KEY=VALUE"),
                "override a setting of the file; may be repeated");
}

Experiment ExperimentCommandLine::read(const std::vector<std::string>& last_overrides) const {
  if (!operand()) refuse("the experiment FILE is missing");
  std::vector<std::string> all = overrides_;
  all.insert(all.end(), last_overrides.begin(), last_overrides.end());
  Experiment experiment = read_experiment(*operand(), operator_descriptions(), all, plan_of_sql);
  for (const std::string& warning : module_warnings()) tell(warning);
  for (const std::string& warning : experiment.warnings) tell("warning: " + warning);
  return experiment;
}

}  // namespace opsweep
