// The sum over a packed column. A warp takes a block of rows at a time and turns the range into one of
// offsets, so that a row costs five instructions, which is as many as memory leaves time for.
#include "operators/scan/arguments.hpp"
#include "ptx/aggregates.cuh"
#include "ptx/entry.cuh"
#include "ptx/packed/load.cuh"

namespace opsweep {
namespace {

using Step = Tile<kPackedStepRows / kWarpSize, 4>;

/// A thread's sum of a step's offsets of so many bits fits a word.
constexpr u32 kMaxNarrowBits = 24;

/// The offsets that match, in a narrow block: those at most `span` above `low`.
struct OffsetRange {
  u32 low = 1 << kMaxNarrowBits;
  u32 span = 0;

  __device__ OffsetRange(i64 min, i64 max, i64 base) {
    if (max < base || max < min) return;
    const auto offset = [&](i64 value) {
      return ::min(static_cast<u64>(value) - base, u64{1} << kMaxNarrowBits);
    };
    low = offset(::max(min, base));
    span = offset(max) - low;
  }
};

/// Counts and sums the offsets that match, among whole steps.
template <u32 kMaxBytes>
__device__ Totals sum_offsets(const u32* words, u32 bits, u32 rows, OffsetRange range) {
  // Where there is room above the offsets' sum, the same additions count them.
  constexpr u32 kOne = kMaxBytes < 3 ? 1 << kMaxNarrowBits : 0;
  Totals totals;
  u32 count = 0;
#pragma unroll 1
  for (u32 first = 0; first < rows; first += kPackedStepRows) {
    const Step step{first + lane() * Step::kRun, Step::kAllRows, true};
    const auto offsets = load_offsets<kMaxBytes, Loading::eager, Space::shared>(step, words, bits);
    u32 sum = 0;
#pragma unroll
    for (u32 i = 0; i < Step::kRows; ++i) {
      const u32 term = offsets[i] | kOne;
      // The compiler would select each term and then add it, where a predicate does both.
      asm("{.reg .pred p; setp.le.u32 p, %2, %3; @p add.u32 %0, %0, %4; @p add.u32 %1, %1, %5;}"
          : "+r"(sum), "+r"(count)
          : "r"(term - (range.low + kOne)), "r"(range.span), "r"(term), "n"(kOne == 0 ? 1 : 0));
    }
    totals += kOne != 0 ? Totals{sum / (1 << kMaxNarrowBits), sum % (1 << kMaxNarrowBits)} : Totals{0, sum};
  }
  return totals += {kOne != 0 ? 0 : count, 0};
}

/// For rows whose offsets are in shared memory.
template <class T>
__device__ Totals sum_rows(const u32* words, const PackedBlock& block, u32 rows, Between<T> range) {
  Totals totals;
  if (block.bits > kMaxNarrowBits || rows % kPackedStepRows != 0) {
#pragma unroll 4
    for (u32 row = lane(); row < rows; row += kWarpSize) {
      const auto value = static_cast<T>(block.base + offset_at<sizeof(T)>(words, block.bits, row));
      if (range(value)) totals += {1, static_cast<u64>(value)};
    }
    return totals;
  }
  const OffsetRange offsets(range.low, range.high, block.base);
  totals = block.bits <= 8    ? sum_offsets<1>(words, block.bits, rows, offsets)
           : block.bits <= 16 ? sum_offsets<2>(words, block.bits, rows, offsets)
                              : sum_offsets<3>(words, block.bits, rows, offsets);
  return {totals.matches, totals.sum + totals.matches * block.base};
}

/// Offsets pass through shared memory, so that they are fetched in whole lines, as the link needs them to be.
template <class T>
__device__ void sum_packed(const ScanSumArguments<T>& arguments) {
  const Filter<T>& filter = arguments.filter;
  auto* staged = shared_memory<uint4>(warp_in_block() * packed_stage_bytes(filter.packed.max_bits));
  Totals totals;
  for (u64 start = thread_in_grid() / kWarpSize * kPackedBlockRows; start < filter.column.size();
       start += threads_in_grid() / kWarpSize * kPackedBlockRows) {
    const PackedBlock block = block_of(filter.packed, start);
    const u32 block_rows = min(filter.column.size() - start, u64{kPackedBlockRows});
    const u32 at_once = kPackedStepRows * (block.bits <= 8 ? 4 : block.bits <= 16 ? 2 : 1);
    for (u32 first = 0; first < block_rows; first += at_once) {
      const u32 rows = min(at_once, block_rows - first);
      const auto* source =
          reinterpret_cast<const uint4*>(filter.packed.words_of(block) + first / 32 * block.bits);
      __syncwarp();
      for (u32 i = lane(); i < ceil_div(rows * block.bits, 128U); i += kWarpSize)
        copy_to_shared(staged + i, source + i);
      wait_for_copies_to_shared();
      __syncwarp();
      totals += sum_rows(reinterpret_cast<const u32*>(staged), block, rows, filter.range);
    }
  }
  add_block_totals(totals, arguments.totals.get());
}

}  // namespace

OPSWEEP_ENTRIES_OF_ANY_WIDTH(sum, __launch_bounds__(kMaxScanThreads, 2), ScanSumArguments<T>, sum_packed)

}  // namespace opsweep
