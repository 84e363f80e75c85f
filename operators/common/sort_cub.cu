#include <cub/device/device_radix_sort.cuh>

#include "harness/cuda/error.hpp"
#include "operators/common/raw_pointer.hpp"
#include "operators/common/sort_cub.hpp"

namespace opsweep {
namespace {

/// CUB is tuned apart for 32-bit counts, and a baseline should be at its best.
template <class Sort>
void with_narrowest_count(u64 rows, Sort sort) {
  check(rows >> 31 == 0 ? sort(static_cast<u32>(rows)) : sort(rows), "run CUB's radix sort");
}

}  // namespace

std::vector<int> cub_targets() {
  std::vector<int> targets;
#ifdef __CUDA_ARCH_LIST__
  for (const int target : {__CUDA_ARCH_LIST__}) targets.push_back(target / 10);
#endif
  return targets;
}

template <class T, class P>
void CubSort<T, P>::sort(const Stream& stream, const ColumnRows<T, P>& input,
                         const OutputColumns<T, P>& output, LaunchableSpan<std::byte> scratch, u32 first_bit,
                         u32 bits) {
  std::size_t bytes = scratch.size();
  const auto begin = static_cast<int>(first_bit);
  const auto end = static_cast<int>(first_bit + bits);
  with_narrowest_count(input.rows, [&](auto rows) {
    if constexpr (kPayloadBytes<P> == 0) {
      return cub::DeviceRadixSort::SortKeys(raw(scratch.data()), bytes, raw(input.keys),
                                            raw(output.keys.data()), rows, begin, end, stream.get());
    } else {
      return cub::DeviceRadixSort::SortPairs(raw(scratch.data()), bytes, raw(input.keys),
                                             raw(output.keys.data()), raw(input.payloads),
                                             raw(output.payloads.data()), rows, begin, end, stream.get());
    }
  });
}

template <class T, class P>
OutputColumns<T, P> CubSort<T, P>::sort_between(const Stream& stream, const OutputColumns<T, P>& input,
                                                const OutputColumns<T, P>& spare, u64 rows,
                                                LaunchableSpan<std::byte> counts, u32 bits) {
  std::size_t bytes = counts.size();
  cub::DoubleBuffer<T> keys(raw(input.keys.data()), raw(spare.keys.data()));
  with_narrowest_count(rows, [&](auto count) {
    if constexpr (kPayloadBytes<P> == 0) {
      return cub::DeviceRadixSort::SortKeys(raw(counts.data()), bytes, keys, count, 0, static_cast<int>(bits),
                                            stream.get());
    } else {
      cub::DoubleBuffer<P> payloads(raw(input.payloads.data()), raw(spare.payloads.data()));
      return cub::DeviceRadixSort::SortPairs(raw(counts.data()), bytes, keys, payloads, count, 0,
                                             static_cast<int>(bits), stream.get());
    }
  });
  return keys.selector == 0 ? input : spare;
}

#define OPSWEEP_INSTANTIATE(T, P) template struct CubSort<T, P>;
OPSWEEP_FOR_EACH_ROW_TYPE(OPSWEEP_INSTANTIATE)
#undef OPSWEEP_INSTANTIATE

}  // namespace opsweep
