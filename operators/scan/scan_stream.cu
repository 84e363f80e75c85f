// The outputs for which tiles need nothing of each other: the sum and the bitmap.

#include "operators/scan/arguments.hpp"
#include "ptx/entry.cuh"
#include "ptx/filter.cuh"
#include "ptx/packed/load.cuh"
#include "ptx/sinks.cuh"

namespace opsweep {
namespace {

template <class T>
using ScanTile = VectorTile<T, kScanVectorsPerThread>;

template <Skipping kSkipping, bool kIsPacked, class T>
__device__ void scan(const ScanSumArguments<T>& arguments) {
  const Filter<T>& filter = arguments.filter;
  Totals totals;
  for_each_tile<ScanTile<T>>(filter.column.size(), [&](ScanTile<T> tile) {
    const auto values = load(tile, filter.template values<kIsPacked>());
    keep(tile, values, filter.range);
    totals += totals_of<kSkipping>(tile, values);
  });
  add_block_totals(totals, arguments.totals.get());
}

template <Skipping kSkipping, bool kIsPacked, class T>
__device__ void scan(const ScanBitmapArguments<T>& arguments) {
  const Filter<T>& filter = arguments.filter;
  for_each_tile<ScanTile<T>>(filter.column.size(), [&](ScanTile<T> tile) {
    keep(tile, load(tile, filter.template values<kIsPacked>()), filter.range);
    write_bitmap<kSkipping>(tile, arguments.words.get(), filter.column.size());
  });
}

}  // namespace

// Aiming at four blocks, the assembler would save registers by putting off a tile's last load.
#define OPSWEEP_BOUNDS __launch_bounds__(kMaxScanThreads, 3)
OPSWEEP_ENTRIES_OF_ANY_WIDTH(sum_predicated, OPSWEEP_BOUNDS, ScanSumArguments<T>, scan<Skipping::none, false>)
OPSWEEP_ENTRIES_OF_ANY_WIDTH(sum_branching, OPSWEEP_BOUNDS, ScanSumArguments<T>, scan<Skipping::warp, false>)
OPSWEEP_ENTRIES_OF_ANY_WIDTH(bitmap_predicated, OPSWEEP_BOUNDS, ScanBitmapArguments<T>,
                             scan<Skipping::none, false>)
OPSWEEP_ENTRIES_OF_ANY_WIDTH(bitmap_branching, OPSWEEP_BOUNDS, ScanBitmapArguments<T>,
                             scan<Skipping::warp, false>)

// Decoding takes more registers. scan_packed.cu has the predicated sum.
#define OPSWEEP_PACKED(name, Arguments, skipping)                                               \
  OPSWEEP_ENTRIES_OF_ANY_WIDTH(name##_packed, __launch_bounds__(kMaxScanThreads, 2), Arguments, \
                               scan<skipping, true>)
OPSWEEP_PACKED(sum_branching, ScanSumArguments<T>, Skipping::warp)
OPSWEEP_PACKED(bitmap_predicated, ScanBitmapArguments<T>, Skipping::none)
OPSWEEP_PACKED(bitmap_branching, ScanBitmapArguments<T>, Skipping::warp)

}  // namespace opsweep
