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

/// The table of one benchmark, with a line a case.
struct CaseTable {
  std::string title;
  std::vector<const Case*> cases;
  /// At first, the variant and the settings that tell the cases apart.
  std::vector<TableColumn> columns{};

  void add(const CaseColumn& column);
  /// Drops the other lines.
  void keep_if(const std::function<bool(const Case&)>& is_wanted);
  void print() const;
};

/// In order of first appearance.
std::vector<CaseTable> case_tables(std::span<const Case* const> cases);

/// A setting's value for a terminal, as an experiment file could have it.
std::string human_setting(const Parameter& parameter, const Value& value);

}  // namespace opsweep
