#pragma once

#include "harness/user_kernels/contract.hpp"
#include "operators/common/variant.hpp"

namespace opsweep {

std::unique_ptr<Workload> make_chained_prefix_sum(const Job& job);
std::unique_ptr<Workload> make_cub_prefix_sum(const Job& job);
std::unique_ptr<Workload> make_cpu_prefix_sum(const Job& job);
Contract prefix_sum_contract();

template <class Sums>
Result observe_sums(Sums sums) {
  const auto as_signed = []<class T>(T sum) -> i64 { return static_cast<std::make_signed_t<T>>(sum); };
  const i64 last = sums.empty() ? 0 : as_signed(read_piece(sums, sums.size() - 1, 1).front());
  return {{{"last", std::to_string(last)}}, sum_over_pieces<Checksum>(sums.size(), [&](u64 first, u64 count) {
            Checksum checksum;
            for (const auto sum : read_piece(sums, first, count)) {
              checksum.add_row({static_cast<i64>(first++), as_signed(sum)});
            }
            return checksum;
          })};
}

}  // namespace opsweep
