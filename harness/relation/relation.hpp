#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "harness/relation/column.hpp"

namespace opsweep {

/// One or more named columns of equal length.
struct Relation {
  std::string name;  ///< For an operator's input, its role.
  std::vector<Column> columns;

  [[nodiscard]] u64 rows() const { return columns.front().rows(); }

  /// As an experiment names it: `ROLE.COLUMN`, or the role alone for a column without a name.
  [[nodiscard]] std::string name_of(const Column& own) const {
    return own.name.empty() ? name : name + '.' + own.name;
  }

  [[nodiscard]] const Column& column(std::string_view wanted) const {
    const auto found = std::ranges::find(columns, wanted, &Column::name);
    if (found == columns.end()) throw std::logic_error(name + " has no column " + std::string(wanted));
    return *found;
  }
};

}  // namespace opsweep
