#pragma once

#include <array>
#include <functional>
#include <span>

#include "harness/advice/layout.hpp"

namespace opsweep::advice {

/// Gives a result for each trial, and none for one that did not run.
using Measure = std::function<std::vector<std::optional<Measured>>(const std::vector<Trial>&)>;

/// What each way of storing a column costs a workload, from trials that move one column at a time. Those
/// costs are taken to add up, as they do while the link sets the pace. docs/placements.md has the method.
class CostModel {
 public:
  CostModel(const std::vector<Task>& tasks, const Measure& measure);

  [[nodiscard]] Layout everywhere(const Storage& storage) const;
  /// The fastest layout that keeps at most `capacity` bytes in GPU memory, and the rest in one of `on_host`.
  [[nodiscard]] Layout best_layout(u64 capacity, std::span<const Placement> on_host) const;

  [[nodiscard]] double ms(const Layout& layout) const;
  /// The same for the layout's encodings with all columns in GPU memory; 0 if they do not fit there.
  [[nodiscard]] double ms_on_gpu(Layout layout) const;
  [[nodiscard]] u64 resident_bytes(const Layout& layout) const;
  /// The most that any task takes besides its inputs, when it has them in GPU memory and no budget.
  [[nodiscard]] u64 working_bytes() const { return working_bytes_; }

 private:
  static constexpr std::array kPlacements{placements::device, placements::pinned_direct,
                                          placements::pinned_copy};

  /// Columns that are stored alike: a large one alone, or all the small ones.
  struct Unit {
    std::vector<std::string> columns;
    struct Encoded {
      std::map<std::pair<std::string, std::size_t>, u64> bytes;  ///< By a column's name and data.
      std::array<double, kPlacements.size()> ms{};

      [[nodiscard]] u64 all_bytes() const;
    };
    std::array<Encoded, kEncodingNames.size()> encoded{};
  };

  void form_units(const std::vector<Task>& tasks);
  void measure_task(const Task& task, std::size_t index, Encoding encoding, const Measure& measure);

  std::vector<Unit> units_;
  u64 working_bytes_ = 0;
};

}  // namespace opsweep::advice
