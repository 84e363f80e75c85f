#pragma once

#include <numeric>
#include <random>
#include <vector>

#include "ptx/packed/column.hpp"

namespace opsweep::testing {

/// A block of values of `bytes` for each of the widths, which lie anywhere in their range. The last lacks
/// `cut` rows.
inline std::vector<i64> blocks_of_widths(const std::vector<u32>& widths, int bytes, u64 cut, u64 seed) {
  std::mt19937_64 random(seed);
  const int unused = 64 - 8 * bytes;
  std::vector<i64> values;
  for (const u32 bits : widths) {
    const u64 ones = bits == 0 ? 0 : ~u64{0} >> (64 - bits);
    // The least values, the greatest, those around 0, or any.
    const u64 least = u64{1} << (8 * bytes - 1);
    const u64 bases[]{least, least - 1 - ones, -(ones / 2) - ones % 2, random() & ~ones};
    const u64 base = bases[random() % 4];
    for (u32 row = 0; row < kPackedBlockRows; ++row) {
      const u64 offset = row == 0 ? 0 : row == 1 ? ones : random() & ones;
      values.push_back(static_cast<i64>((base + offset) << unused) >> unused);
    }
  }
  values.resize(values.size() - std::min<u64>(cut, values.size()));
  return values;
}

/// One block of each width up to `max_bits`, and a short one of that width.
inline std::vector<i64> blocks_of_every_width(int bytes, u32 max_bits) {
  std::vector<u32> widths(max_bits + 1);
  std::iota(widths.begin(), widths.end(), 0);
  widths.push_back(max_bits);
  return blocks_of_widths(widths, bytes, 1027, max_bits);
}

}  // namespace opsweep::testing
