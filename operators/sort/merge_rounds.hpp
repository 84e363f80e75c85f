#pragma once

#include <algorithm>
#include <functional>
#include <queue>
#include <span>
#include <vector>

#include "operators/common/search.hpp"

namespace opsweep {

/// Cuts sorted pieces of a column into rounds, so that no key of a round is greater than any of the next.
template <class T>
class MergeRounds {
 public:
  /// A round must have room for a row of each piece.
  MergeRounds(std::span<const T> keys, std::vector<RowRange> pieces, u64 max_rows)
      : keys_(keys),
        left_(std::move(pieces)),
        max_rows_(max_rows),
        step_(std::max<u64>(max_rows / (8 * left_.size()), 1)) {}

  /// A range of each piece, some of which may be empty. All are once the pieces have been taken.
  std::vector<RowRange> next() {
    std::vector<RowRange> round;
    using Step = std::pair<T, std::size_t>;
    std::priority_queue<Step, std::vector<Step>, std::greater<>> steps;
    const auto offer_step = [&](std::size_t piece) {
      if (left_[piece].size() != 0) steps.emplace(keys_[next_step(piece).end - 1], piece);
    };
    for (std::size_t piece = 0; piece < left_.size(); ++piece) {
      round.push_back({left_[piece].begin, left_[piece].begin});
      offer_step(piece);
    }
    // Whole steps are taken in the order of their last keys. That leaves less than a step of lesser keys in
    // each piece.
    T bound{};
    for (u64 rows = step_ * left_.size(); rows <= max_rows_ && !steps.empty();) {
      const auto [key, piece] = steps.top();
      steps.pop();
      bound = key;
      rows += next_step(piece).size();
      left_[piece].begin = next_step(piece).end;
      offer_step(piece);
    }
    for (std::size_t piece = 0; piece < left_.size(); ++piece) {
      round[piece].end = left_[piece].begin =
          first_not_before(next_step(piece), [&](u64 row) { return keys_[row] < bound; });
    }
    return round;
  }

 private:
  [[nodiscard]] RowRange next_step(std::size_t piece) const {
    return {left_[piece].begin, std::min(left_[piece].begin + step_, left_[piece].end)};
  }

  std::span<const T> keys_;
  std::vector<RowRange> left_;
  u64 max_rows_;
  u64 step_;
};

}  // namespace opsweep
