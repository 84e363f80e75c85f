#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "harness/experiment/reader/outline.hpp"

namespace opsweep::reader {

/// The combinations of a benchmark's axes, in the order in which their cases run. It holds no values.
class Grid {
 public:
  /// For each axis, the index of one of its values.
  using Point = std::vector<std::uint64_t>;

  /// Takes the common axes that the benchmark does not set itself.
  Grid(const Benchmark& benchmark, const std::vector<Axis>& common);

  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }
  /// The axis that gives a key its value. A column with none has its role's, and an input role that of
  /// `placement`.
  [[nodiscard]] std::optional<std::size_t> axis_for(std::string_view key) const;
  /// Saturates just above `max_cases`.
  [[nodiscard]] std::uint64_t size() const;
  [[nodiscard]] Point point(std::uint64_t index) const;

 private:
  /// Axes that move as one.
  struct Dimension {
    std::vector<std::size_t> axes;
    std::uint64_t size;
  };

  [[nodiscard]] std::size_t swept_axis(const Field& name) const;
  void join(const std::vector<Field>& group);

  const Description* description_;
  std::vector<Axis> axes_;
  std::vector<Dimension> dimensions_;  ///< The last varies fastest.
};

}  // namespace opsweep::reader
