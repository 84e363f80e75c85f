#pragma once

#include <algorithm>

#include "operators/common/machine_costs.hpp"

namespace opsweep {

struct Unevenness {
  double in_large_buckets = 0;  ///< The share of the rows in buckets above the expected size.
  double strays = 0;            ///< Their share of the rows.
  double copies = 0;            ///< The mean number of further rows with a row's key.
  double others_in_cell = 0;    ///< The mean number of rows with other keys in a row's cell.
  u32 slowest_bucket_rows = 0;  ///< The most that one block has to sort.
  bool surely_fits_usual_blocks = false;
};

/// What the radix sort and CUB's take, in nanoseconds.
struct SortCosts {
  u64 bytes;    ///< Of the input.
  double copy;  ///< What a copy of it takes.
  u32 row_bytes;
  u32 padded_row_bytes;  ///< As the radix sort moves them.
  u32 passes;
  u32 digits;  ///< CUB takes a pass for every 8 bits that vary.

  [[nodiscard]] double cub(double share_of_rows = 1) const {
    return MachineCosts::kCubLaunches * (digits + 1) + (0.3 + 1.45 * digits) * share_of_rows * copy;
  }

  /// What is left of it after the histogram and the survey.
  [[nodiscard]] double radix(const Unevenness& keys = {}) const {
    const double even = (1.2 * passes + 1.5) * padded_row_bytes / row_bytes;
    // Even a few large buckets are a sign of repeated keys, which crowd the cells of the others too.
    const double repeats =
        std::max(std::min(1.0, 8 * keys.in_large_buckets) / 2, std::min(1.0, keys.copies / 16) / 4);
    const double bunches = std::min(1.0, keys.others_in_cell / 40);
    const double crowding = std::max(repeats, bunches) * 10 * std::max(digits, 4U) / row_bytes;
    // However few the rows, the sort takes as long as its slowest block, and that may go digit by digit.
    const bool has_large = keys.in_large_buckets > 0;
    const bool has_hot_key =
        keys.copies > 0 ? !keys.surely_fits_usual_blocks : has_large && keys.in_large_buckets < 0.1;
    const bool goes_by_digits = has_hot_key || bunches > 0.5;
    const double tail = (has_large ? keys.slowest_bucket_rows * MachineCosts::kSharedSort : 0) +
                        (goes_by_digits ? std::max(digits, 4U) * MachineCosts::kDigitInBlock : 0);
    const double strays =
        keys.strays > 0 ? MachineCosts::kCrowdedLaunches + cub(keys.strays) + 1.8 * keys.strays * copy : 0;
    return MachineCosts::kPassLaunches * passes + (even + crowding) * copy + tail + strays;
  }

  /// Whether the radix sort could win by enough, and CUB would not lose too much by waiting for a survey.
  [[nodiscard]] bool is_worth_a_survey() const {
    // With only a few of CUB's tiles, a graph wins none of that time back.
    constexpr u64 kMinBytes = 500'000;
    return bytes >= kMinBytes && 1.1 * radix() < cub() && MachineCosts::kSortSurvey < 0.15 * cub();
  }
};

}  // namespace opsweep
