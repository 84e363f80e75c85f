#pragma once

#include <algorithm>
#include <bit>

#include "harness/user_kernels/contract.hpp"
#include "operators/common/pairs.hpp"
#include "operators/common/variant.hpp"

namespace opsweep {

std::unique_ptr<Workload> make_auto_partition(const Job& job);
std::unique_ptr<Workload> make_tiled_partition(const Job& job);
std::unique_ptr<Workload> make_cub_partition(const Job& job);
std::unique_ptr<Workload> make_cpu_partition(const Job& job);
Contract partition_contract();

template <class T>
Radix<T> radix_of(const Case& c) {
  const u32 bits = std::countr_zero(c.count("fanout"));
  return c.word("by") == "hash" ? Radix<T>::of_fibonacci_hash(bits) : Radix<T>::of_low_key_bits(bits);
}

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
