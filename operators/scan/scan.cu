#include "operators/scan/arguments.hpp"
#include "ptx/totals.cuh"
#include "ptx/vector.cuh"

namespace opsweep {
namespace {

template <class T>
__device__ void scan_sum(const ScanSumArguments<T>& arguments) {
  const auto& [column, range, result] = arguments;
  Totals totals;
  const u64 full_tiles = column.size() / kScanTileRows<T>;
  for (u64 tile = blockIdx.x; tile < full_tiles; tile += gridDim.x) {
    const T* mine = column.get() + tile * kScanTileRows<T> + threadIdx.x * Vector<T>::kSize;
    Vector<T> vectors[kScanVectorsPerThread];
#pragma unroll
    for (u32 i = 0; i < kScanVectorsPerThread; ++i)
      vectors[i] = load_once(mine + i * kScanBlock * Vector<T>::kSize);

    u32 matches = 0;
#pragma unroll
    for (const Vector<T>& vector : vectors) {
#pragma unroll
      for (const T value : vector.items) {
        matches += range.holds(value) ? 1 : 0;
        totals.sum += range.holds(value) ? value : 0;
      }
    }
    totals.matches += matches;
  }
  for (u64 row = full_tiles * kScanTileRows<T> + thread_in_grid(); row < column.size();
       row += threads_in_grid()) {
    if (const T value = column[row]; range.holds(value)) totals += {1, static_cast<u64>(value)};
  }
  add_block_totals(totals, result.get());
}

}  // namespace

extern "C" __global__ void __launch_bounds__(kScanBlock) scan_sum_4(ScanSumArguments<i32> arguments) {
  scan_sum(arguments);
}
extern "C" __global__ void __launch_bounds__(kScanBlock) scan_sum_8(ScanSumArguments<i64> arguments) {
  scan_sum(arguments);
}

}  // namespace opsweep
