#include <cub/device/device_reduce.cuh>

#include "harness/cuda/error.hpp"
#include "operators/scan/scan_cub.hpp"

namespace opsweep {
namespace {

template <class T>
struct TotalsOfValue {
  ValueRange<T> range;
  __host__ __device__ Totals operator()(T value) const {
    return range.holds(value) ? Totals{1, static_cast<u64>(value)} : Totals{};
  }
};

struct AddTotals {
  __host__ __device__ Totals operator()(Totals left, const Totals& right) const { return left += right; }
};

}  // namespace

template <class T>
void cub_scan_sum(const Stream& stream, const ScanSumArguments<T>& arguments,
                  LaunchableSpan<std::byte> scratch) {
  std::size_t scratch_bytes = scratch.size();
  check(cub::DeviceReduce::TransformReduce(
            scratch.data().address(), scratch_bytes, static_cast<const T*>(arguments.column.data().address()),
            static_cast<Totals*>(arguments.totals.address()), arguments.column.size(), AddTotals{},
            TotalsOfValue<T>{arguments.range}, Totals{}, stream.get()),
        "run CUB's reduction");
}

template void cub_scan_sum(const Stream&, const ScanSumArguments<i32>&, LaunchableSpan<std::byte>);
template void cub_scan_sum(const Stream&, const ScanSumArguments<i64>&, LaunchableSpan<std::byte>);

}  // namespace opsweep
