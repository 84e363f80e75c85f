#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "harness/cli/table.hpp"
#include "harness/experiment/case.hpp"

namespace opsweep {

struct CaseColumn {
  std::string heading;
  TableColumn::Align align;
  std::function<std::string(const Case&)> cell;
};

/// Prints a table a benchmark, and a line a case: its variant, the settings that tell it from the others in
/// that table, and then `columns`.
void print_case_tables(std::span<const Case* const> cases, const std::vector<CaseColumn>& columns);

/// A setting's value for a terminal, as an experiment file could have it.
std::string human_setting(const Parameter& parameter, const Value& value);

}  // namespace opsweep
