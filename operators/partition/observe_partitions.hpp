#pragma once

#include <algorithm>
#include <span>

#include "harness/measure/operator.hpp"
#include "harness/measure/output_walk.hpp"

namespace opsweep {

/// Checksums each row together with the partition that the offsets put it in.
template <class ReadRows>
Result observe_partitions(std::span<const u64> offsets, u64 rows, ReadRows read_rows) {
  if (offsets.front() != 0 || offsets.back() != rows || !std::ranges::is_sorted(offsets)) {
    throw CaseFailure(Status::wrong_result, "the offsets do not rise from 0 to the number of rows");
  }
  return {{{"rows", std::to_string(offsets.back())}},
          sum_over_pieces<Checksum>(rows, [&](u64 first, u64 count) {
            Checksum checksum;
            auto next = std::ranges::upper_bound(offsets, first);
            for (const auto& row : read_rows(first, count)) {
              while (*next <= first) ++next;
              checksum.add_row({next - offsets.begin() - 1, row.key, row.payload});
              ++first;
            }
            return checksum;
          })};
}

}  // namespace opsweep
