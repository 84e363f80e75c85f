#pragma once

#include <algorithm>

#include "operators/common/machine_costs.hpp"

namespace opsweep {

struct Unevenness {
  double in_large_buckets = 0;  ///< The share of the rows in buckets above the expected size.
  double strays = 0;            ///< Their share of the rows.
  double copies = 0;            ///< The mean number of further rows with a row's key.
  double others_in_cell = 0;    ///< The mean number of rows with other keys in a row's cell.
};

/// What the radix sort and CUB's take, in copies of the input.
struct SortCosts {
  u64 rows;
  u32 row_bytes;
  u32 padded_row_bytes;  ///< As the radix sort moves them.
  u32 passes;
  u32 digits;  ///< CUB takes a pass for every 8 bits that vary.
  double stream_ns_per_byte;

  [[nodiscard]] double cub() const { return 0.3 + 1.45 * digits; }

  [[nodiscard]] double radix(const Unevenness& keys = {}) const {
    const double even = (1.2 * passes + 1.5) * padded_row_bytes / row_bytes;
    // Even a few large buckets are a sign of repeated keys, which crowd the cells of the others too.
    const double repeats =
        std::max(std::min(1.0, 8 * keys.in_large_buckets) / 2, std::min(1.0, keys.copies / 16) / 4);
    const double bunches = std::min(1.0, keys.others_in_cell / 40);
    const double crowding = std::max(repeats, bunches) * 10 * std::max(digits, 4U) / row_bytes;
    const double tail =
        keys.in_large_buckets > 0 ? MachineCosts::kSortTail / (stream_ns_per_byte * rows * row_bytes) : 0;
    return even + crowding + tail + keys.strays * (cub() + 1.8);
  }
};

}  // namespace opsweep
