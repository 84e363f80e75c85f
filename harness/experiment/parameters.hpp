// The kinds of parameter that many operators have.
#pragma once

#include <string>
#include <vector>

#include "harness/experiment/description.hpp"

namespace opsweep {

Parameter rows_parameter(std::string name, std::string help, std::int64_t default_rows);
Parameter share_parameter(std::string name, std::string help, double default_share);
Parameter column_parameter(std::string name, std::string help);
/// The first of `words` is the default.
Parameter word_parameter(std::string name, std::string help, std::vector<std::string> words,
                         Effect effect = Effect::task);
/// It has no default: the operator derives it.
Parameter width_parameter(std::string name, std::string help, std::vector<std::int64_t> allowed);
Parameter zipf_parameter(std::string help);

/// An integer that the variant chooses unless it is given.
Parameter auto_parameter(std::string name, std::string help, std::int64_t min, std::int64_t max,
                         Effect effect);
/// The same, with only these choices.
Parameter auto_parameter(std::string name, std::string help, std::vector<std::int64_t> allowed,
                         Effect effect);

}  // namespace opsweep
