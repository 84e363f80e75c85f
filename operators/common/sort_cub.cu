#include <cub/device/device_radix_sort.cuh>

#include "harness/cuda/error.hpp"
#include "operators/common/sort_cub.hpp"

namespace opsweep {

template <class T>
void cub_sort(const Stream& stream, const ColumnRows<T>& input, u32 first_bit, u32 bits,
              const SortedColumns<T>& output, LaunchableSpan<std::byte> scratch) {
  const auto sort = [&](auto rows) {
    std::size_t scratch_bytes = scratch.size();
    return cub::DeviceRadixSort::SortPairs(
        scratch.data().address(), scratch_bytes, static_cast<const Bits<T>*>(input.keys.address()),
        static_cast<Bits<T>*>(output.keys.data().address()),
        static_cast<const Bits<T>*>(input.payloads.address()),
        static_cast<Bits<T>*>(output.payloads.data().address()), rows, static_cast<int>(first_bit),
        static_cast<int>(first_bit + bits), stream.get());
  };
  // CUB is tuned apart for 32-bit counts, and a baseline should be at its best.
  check(input.rows >> 31 == 0 ? sort(static_cast<u32>(input.rows)) : sort(input.rows),
        "run CUB's radix sort");
}

template void cub_sort(const Stream&, const ColumnRows<i32>&, u32, u32, const SortedColumns<i32>&,
                       LaunchableSpan<std::byte>);
template void cub_sort(const Stream&, const ColumnRows<i64>&, u32, u32, const SortedColumns<i64>&,
                       LaunchableSpan<std::byte>);

}  // namespace opsweep
