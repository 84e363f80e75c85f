#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/experiment/case.hpp"
#include "harness/experiment/reader/grid.hpp"

namespace opsweep::reader {

/// The values of each axis of a Grid.
using AxisValues = std::vector<std::vector<Value>>;

/// One entry of `exclude`. A key that the benchmark sets is compared as written; any other, with the default
/// or derived value that the case has.
class Exclusion {
 public:
  Exclusion(const Field& entry, const Description& description, const Grid& grid, const AxisValues& values,
            ColumnReader& columns);

  [[nodiscard]] bool needs_resolved_case() const;
  [[nodiscard]] bool matches(const Grid::Point& point, const Case& c) const;
  /// For an entry that matched nothing: names the value at fault, if there is one.
  [[noreturn]] void refuse_as_unused() const;

 private:
  struct Condition {
    Key key;
    Field field;
    std::set<std::string> accepted;  ///< By `identity`.
    std::optional<std::size_t> axis;
    std::vector<bool> accepted_on_axis;
  };

  Field entry_;
  std::vector<Condition> conditions_;
};

}  // namespace opsweep::reader
