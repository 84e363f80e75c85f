#include <cub/device/device_scan.cuh>

#include "harness/cuda/error.hpp"
#include "operators/prefix_sum/prefix_sum_cub.hpp"

namespace opsweep {

template <class T>
void cub_prefix_sum(const Stream& stream, LaunchableSpan<const T> values, LaunchablePtr<T> sums,
                    LaunchableSpan<std::byte> scratch) {
  const auto scan = [&](auto rows) {
    std::size_t scratch_bytes = scratch.size();
    return cub::DeviceScan::ExclusiveSum(scratch.data().address(), scratch_bytes,
                                         static_cast<const T*>(values.data().address()),
                                         static_cast<T*>(sums.address()), rows, stream.get());
  };
  // CUB has kernels of their own for 32-bit counts, and a baseline should be at its best.
  check(values.size() >> 31 == 0 ? scan(static_cast<u32>(values.size())) : scan(values.size()),
        "run CUB's prefix sum");
}

template void cub_prefix_sum(const Stream&, LaunchableSpan<const u32>, LaunchablePtr<u32>,
                             LaunchableSpan<std::byte>);
template void cub_prefix_sum(const Stream&, LaunchableSpan<const u64>, LaunchablePtr<u64>,
                             LaunchableSpan<std::byte>);

}  // namespace opsweep
