// The outputs for which tiles need nothing of each other: the sum and the bitmap.

#include "operators/scan/arguments.hpp"
#include "ptx/entry.cuh"
#include "ptx/filter.cuh"
#include "ptx/sinks.cuh"

namespace opsweep {
namespace {

template <class T>
using ScanTile = VectorTile<T, kScanVectorsPerThread>;

template <Skipping kSkipping, class T>
__device__ void scan(const ScanSumArguments<T>& arguments) {
  const Filter<T>& filter = arguments.filter;
  Totals totals;
  for_each_tile<ScanTile<T>>(filter.column.size(), [&](ScanTile<T> tile) {
    const auto values = load(tile, filter.column);
    keep(tile, values, filter.range);
    totals += totals_of<kSkipping>(tile, values);
  });
  add_block_totals(totals, arguments.totals.get());
}

template <Skipping kSkipping, class T>
__device__ void scan(const ScanBitmapArguments<T>& arguments) {
  const Filter<T>& filter = arguments.filter;
  for_each_tile<ScanTile<T>>(filter.column.size(), [&](ScanTile<T> tile) {
    keep(tile, load(tile, filter.column), filter.range);
    write_bitmap<kSkipping>(tile, arguments.words.get(), filter.column.size());
  });
}

}  // namespace

// Aiming at four blocks, the assembler would save registers by putting off a tile's last load.
#define OPSWEEP_BOUNDS __launch_bounds__(kMaxScanThreads, 3)
OPSWEEP_ENTRIES_OF_ANY_WIDTH(sum_predicated, OPSWEEP_BOUNDS, ScanSumArguments<T>, scan<Skipping::none>)
OPSWEEP_ENTRIES_OF_ANY_WIDTH(sum_branching, OPSWEEP_BOUNDS, ScanSumArguments<T>, scan<Skipping::warp>)
OPSWEEP_ENTRIES_OF_ANY_WIDTH(bitmap_predicated, OPSWEEP_BOUNDS, ScanBitmapArguments<T>, scan<Skipping::none>)
OPSWEEP_ENTRIES_OF_ANY_WIDTH(bitmap_branching, OPSWEEP_BOUNDS, ScanBitmapArguments<T>, scan<Skipping::warp>)

}  // namespace opsweep
