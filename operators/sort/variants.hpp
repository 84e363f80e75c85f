#pragma once

#include <fmt/core.h>

#include <bit>

#include "harness/user_kernels/contract.hpp"
#include "operators/common/variant.hpp"

namespace opsweep {

constexpr u32 kMaxSortBits = 20;

std::unique_ptr<Workload> make_auto_sort(const Job& job);
std::unique_ptr<Workload> make_radix_sort(const Job& job);
std::unique_ptr<Workload> make_cub_sort(const Job& job);
std::unique_ptr<Workload> make_spilling_sort(const Job& job);
std::unique_ptr<Workload> make_cpu_sort(const Job& job);
Contract sort_contract();

/// Calls `make(Pair<T, P>{})` with the types of the input's key and payload.
template <class Make>
std::unique_ptr<Workload> with_row_type(const Job& job, Make make) {
  const std::vector<Column>& columns = job.input().columns;
  return with_width(columns.front().value_bytes(), [&]<class T>(T) -> std::unique_ptr<Workload> {
    if (columns.size() == 1) return make(Pair<T, NoPayload>{});
    return with_width(columns.back().value_bytes(), [&]<class P>(P) { return make(Pair<T, P>{}); });
  });
}

template <template <class, class> class Made>
std::unique_ptr<Workload> make_for_row_type(const Job& job) {
  return with_row_type(job, [&]<class T, class P>(Pair<T, P>) { return std::make_unique<Made<T, P>>(job); });
}

inline const Statistics& key_statistics(const Job& job) {
  return job.input().columns.front().statistics.value();
}

/// The low bits in which the keys can differ.
inline u32 varying_bits(const Job& job) {
  const Statistics& keys = key_statistics(job);
  return std::clamp<u32>(std::bit_width(static_cast<u64>(keys.min ^ keys.max)), 1,
                         8 * job.input().columns.front().value_bytes());
}

inline Answers sort_answers(u64 rows, i64 first, i64 last) {
  return {{"rows", std::to_string(rows)}, {"first", std::to_string(first)}, {"last", std::to_string(last)}};
}

/// Throws CaseFailure unless the keys ascend.
template <class Keys, class Payloads>
Result observe_sorted(Keys keys, Payloads payloads) {
  const u64 rows = keys.size();
  const auto key_at = [&](u64 row) { return rows != 0 ? read_piece(keys, row, 1).front() : 0; };
  return {sort_answers(rows, key_at(0), key_at(rows - 1)),
          sum_over_pieces<Checksum>(rows, [&](u64 first, u64 count) {
            const auto some_keys = read_piece(keys, first, std::min(count + 1, rows - first));
            if (const auto fall = std::ranges::is_sorted_until(some_keys); fall != some_keys.end()) {
              throw CaseFailure(Status::wrong_result,
                                fmt::format("the key of row {} is less than the one before it",
                                            first + (fall - some_keys.begin())));
            }
            Checksum checksum;
            if constexpr (std::is_integral_v<typename decltype(read_piece(payloads, 0, 0))::value_type>) {
              const auto some_payloads = read_piece(payloads, first, count);
              for (u64 i = 0; i < count; ++i) checksum.add_row({some_keys[i], some_payloads[i]});
            } else {
              for (u64 i = 0; i < count; ++i) checksum.add_row({some_keys[i], 0});
            }
            return checksum;
          })};
}

/// What the GPU variants share: their output.
template <class T, class P>
class GpuSort : public Workload {
 public:
  explicit GpuSort(const Job& job)
      : output_{job.workspace.allocate<T>("output", job.input().rows()),
                job.workspace.allocate<P>("output", kPayloadBytes<P> != 0 ? job.input().rows() : 0)} {}

  [[nodiscard]] Result observe() const final { return observe_sorted(output_.keys, output_.payloads); }

 protected:
  [[nodiscard]] const OutputColumns<T, P>& output() const { return output_; }

 private:
  OutputColumns<T, P> output_;
};

}  // namespace opsweep
