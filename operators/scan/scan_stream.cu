// The outputs for which tiles need nothing of each other: the sum and the bitmap.
#include "operators/scan/matching.cuh"
#include "ptx/totals.cuh"

namespace opsweep {
namespace {

template <class T>
using Slice = TileSlice<T, kScanVectorsPerThread>;

/// Wide enough for one thread's part of a tile.
template <class T>
struct SliceTotals {
  u32 matches = 0;
  std::conditional_t<(sizeof(T) < 4), i32, u64> sum = 0;

  __device__ void add(const Slice<T>& slice, u32 vector, ValueRange<T> range) {
    if constexpr (sizeof(T) < 4) {
#pragma unroll
      for (const u32 word : slice.vectors[vector].items) {
        const u32 flags = match_flags(word, range);
        matches = __dp4a(flags, flags, matches);
        sum = sizeof(T) == 1 ? __dp4a(static_cast<i32>(word), static_cast<i32>(flags), sum)
                             : __dp2a_lo(static_cast<i32>(word), static_cast<i32>(flags | flags >> 8), sum);
      }
    } else {
#pragma unroll
      for (u32 i = 0; i < Vector<T>::kSize; ++i) {
        const T value = slice.value(vector, i);
        matches += range.holds(value) ? 1 : 0;
        sum += range.holds(value) ? value : 0;
      }
    }
  }
};

template <bool kBranching, class T>
__device__ void scan(const ScanSumArguments<T>& arguments) {
  const auto& [column, range] = arguments.filter;
  Totals totals;
  for (u32 tile = blockIdx.x; Slice<T>::first_row(tile) < column.size(); tile += gridDim.x) {
    Slice<T> slice;
    slice.load(column, tile);
    SliceTotals<T> mine;
#pragma unroll
    for (u32 i = 0; i < kScanVectorsPerThread; ++i) {
      if (!kBranching || __any_sync(kWholeWarp, match_bits(slice, i, range))) mine.add(slice, i, range);
    }
    totals += {mine.matches, static_cast<u64>(mine.sum)};
    // The zeros that pad the last tile are no matches.
    if (!Slice<T>::is_full(column.size(), tile) && threadIdx.x == 0 && range.holds(0)) {
      totals.matches -= Slice<T>::first_row(tile + 1) - column.size();
    }
  }
  add_block_totals(totals, arguments.totals.get());
}

template <bool kBranching, class T>
__device__ void scan(const ScanBitmapArguments<T>& arguments) {
  constexpr u32 kLanesPerWord = 32 / Vector<T>::kSize;
  const auto& [column, range] = arguments.filter;
  const u32 place = lane() % kLanesPerWord;
  for (u32 tile = blockIdx.x; Slice<T>::first_row(tile) < column.size(); tile += gridDim.x) {
    Slice<T> slice;
    slice.load(column, tile);
    // The lanes that share a word take turns to keep it, so that a warp stores whole sectors.
    u32 kept[ceil_div(kScanVectorsPerThread, kLanesPerWord)]{};
#pragma unroll
    for (u32 i = 0; i < kScanVectorsPerThread; ++i) {
      u32 word = match_bits(slice, i, range) << place * Vector<T>::kSize;
      if (kBranching && !__any_sync(kWholeWarp, word)) continue;
#pragma unroll
      for (u32 distance = 1; distance < kLanesPerWord; distance *= 2) {
        word |= __shfl_xor_sync(kWholeWarp, word, distance);
      }
      if (place == i % kLanesPerWord) kept[i / kLanesPerWord] = word;
    }
#pragma unroll
    for (u32 i = 0; i < kScanVectorsPerThread; i += kLanesPerWord) {
      const u64 index = (Slice<T>::first_row(tile) + Slice<T>::offset(i + place)) / 32;
      if (i + place >= kScanVectorsPerThread || 32 * index >= column.size()) continue;
      const u64 rows_left = column.size() - 32 * index;
      arguments.words[index] = kept[i / kLanesPerWord] & (rows_left < 32 ? (1U << rows_left) - 1 : ~0U);
    }
  }
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define OPSWEEP_ENTRY(name, Arguments, branching)                                            \
  extern "C" __global__ void __launch_bounds__(kMostScanThreads) name(Arguments arguments) { \
    scan<branching>(arguments);                                                              \
  }

#define OPSWEEP_SCANS(bytes, T)                                           \
  OPSWEEP_ENTRY(sum_predicated_##bytes, ScanSumArguments<T>, false)       \
  OPSWEEP_ENTRY(sum_branching_##bytes, ScanSumArguments<T>, true)         \
  OPSWEEP_ENTRY(bitmap_predicated_##bytes, ScanBitmapArguments<T>, false) \
  OPSWEEP_ENTRY(bitmap_branching_##bytes, ScanBitmapArguments<T>, true)
// NOLINTEND(bugprone-macro-parentheses)

OPSWEEP_SCANS(1, std::int8_t)
OPSWEEP_SCANS(2, std::int16_t)
OPSWEEP_SCANS(4, i32)
OPSWEEP_SCANS(8, i64)

}  // namespace opsweep
