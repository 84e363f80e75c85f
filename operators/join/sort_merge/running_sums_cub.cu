#include <cub/device/device_scan.cuh>

#include "harness/cuda/error.hpp"
#include "operators/join/sort_merge/running_sums_cub.hpp"

namespace opsweep {

template <class T>
void cub_running_sums(const Stream& stream, LaunchableSpan<const T> values, LaunchablePtr<u64> sums,
                      LaunchableSpan<std::byte> scratch) {
  std::size_t scratch_bytes = scratch.size();
  check(cub::DeviceScan::InclusiveScanInit(
            scratch.data().address(), scratch_bytes, static_cast<const T*>(values.data().address()),
            static_cast<u64*>(sums.address()), cuda::std::plus<u64>{}, u64{0}, values.size(), stream.get()),
        "run CUB's prefix sum");
}

template void cub_running_sums(const Stream&, LaunchableSpan<const i32>, LaunchablePtr<u64>,
                               LaunchableSpan<std::byte>);
template void cub_running_sums(const Stream&, LaunchableSpan<const i64>, LaunchablePtr<u64>,
                               LaunchableSpan<std::byte>);

}  // namespace opsweep
