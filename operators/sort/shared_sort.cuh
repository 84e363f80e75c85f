// Sorts a bucket in shared memory. Counting on the keys' next bits leaves about one row a cell, and each row
// then finds its rank in its cell. Where different keys crowd the cells, a radix sort takes over.
#pragma once

#include "operators/sort/arguments.hpp"
#include "ptx/threads.cuh"

namespace opsweep {

/// Two counters share a word. They go from a cell's rows to its start, and as it is filled, to its end.
class Cells {
 public:
  /// A row's rank in a smaller cell is found so quickly that nothing more need be known of it.
  static constexpr u32 kCrowdedRows = 8;

  __device__ static u32 size() { return blockDim.x * kCellsPerThread; }
  __device__ static u32 bytes() { return kCellPaddingBytes + size() * sizeof(u16); }

  __device__ static void clear() {
    if (threadIdx.x == 0) *shared_memory<uint4>() = {};
    mine() = {};
    __syncthreads();
  }

  /// Gives what the counter held.
  __device__ static u32 add(u32 cell, u32 rows) {
    return atomicAdd(&words()[cell / 2], rows << shift(cell)) >> shift(cell) & 0xffff;
  }

  /// Says whether any cell is crowded.
  __device__ static bool turn_counts_into_starts() {
    __syncthreads();
    Words counts = mine();
    u32 sums = 0;
    u32 bits = 0;
#pragma unroll
    for (const u32 word : counts.items) {
      sums += word;
      bits |= word;
    }
    u32 start = block_sums((sums & 0xffff) + (sums >> 16)).before;
#pragma unroll
    for (u32& word : counts.items) {
      const u32 middle = start + (word & 0xffff);
      const u32 end = middle + (word >> 16);
      word = start | middle << 16;
      start = end;
    }
    mine() = counts;
    return __syncthreads_or((bits & ~((kCrowdedRows - 1) * 0x10001)) != 0) != 0;
  }

  struct Filled {
    u32 begin;
    u32 end;
    bool is_marked;
  };
  __device__ static Filled filled(u32 cell) {
    const u16* end = shared_memory<u16>(kCellPaddingBytes) + cell;
    return {end[-1] & ~kMark, *end & ~kMark, (*end & kMark) != 0};
  }
  __device__ static void mark(u32 cell) { atomicOr(&words()[cell / 2], kMark << shift(cell)); }

 private:
  static constexpr u32 kMark = 0x8000;
  struct alignas(16) Words {
    u32 items[kCellsPerThread / 2];
  };

  __device__ static u32* words() { return shared_memory<u32>(kCellPaddingBytes); }
  __device__ static Words& mine() { return shared_memory<Words>(kCellPaddingBytes)[threadIdx.x]; }
  __device__ static u32 shift(u32 cell) { return cell % 2 * 16; }
};

template <class T, class P>
class SharedSort {
  using Row = Pair<T, P>;
  static constexpr u32 kRows = kBucketRowsPerThread<Row>;

 public:
  __device__ static u32 capacity() { return blockDim.x * kRows; }

  /// All keys have the same partition under `radix`.
  __device__ SharedSort(const Radix<T>& radix, u32 rows) : radix_(radix), size_(rows) {}

  /// Takes its rows from `read(i)`, and gives each to `write(rank, row)`.
  template <class Read, class Write>
  __device__ void operator()(Read read, Write write) const {
    if (fill_cells(read) && is_too_crowded()) {
      sort_by_digits();
      for (u32 at = threadIdx.x; at < size_; at += blockDim.x) write(at, rows()[at]);
      return;
    }
#pragma unroll 2
    for (u32 at = threadIdx.x; at < size_; at += blockDim.x) {
      const Row row = rows()[at];
      write(rank_of(row.key, at), row);
    }
  }

 private:
  static constexpr u32 kDigitBits = 9;
  static_assert(kCellsPerThread * kWarpSize == 1 << kDigitBits, "each warp has a cell for each digit");

  __device__ static Row* rows() { return shared_memory<Row>(Cells::bytes()); }
  __device__ u32 cell_of(T key) const {
    return __umulhi(top_word(radix_.product(key) << radix_.bits), Cells::size());
  }

  /// Calls `visit(i, at)` for each of the thread's rows that exists.
  template <class Visit>
  __device__ void for_each_mine(u32 first, u32 step, Visit visit) const {
#pragma unroll
    for (u32 i = 0; i < kRows; ++i) {
      if (first + i * step < size_) visit(i, first + i * step);
    }
  }

  /// Says whether any is crowded.
  template <class Read>
  __device__ bool fill_cells(Read read) const {
    Row mine[kRows]{};
    for_each_mine(threadIdx.x, blockDim.x, [&](u32 i, u32 at) { mine[i] = read(at); });
    Cells::clear();
    for_each_mine(threadIdx.x, blockDim.x, [&](u32 i, u32 /*at*/) { Cells::add(cell_of(mine[i].key), 1); });
    const bool is_crowded = Cells::turn_counts_into_starts();
    for_each_mine(threadIdx.x, blockDim.x,
                  [&](u32 i, u32 /*at*/) { rows()[Cells::add(cell_of(mine[i].key), 1)] = mine[i]; });
    __syncthreads();
    return is_crowded;
  }

  /// Marks the crowded cells that hold different keys, and says whether ranking their rows would take longer
  /// than the radix sort.
  __device__ bool is_too_crowded() const {
    constexpr u32 kComparisonsPerDigit = 16;
    bool has_marked = false;
    for (u32 at = threadIdx.x; at < size_; at += blockDim.x) {
      const T key = rows()[at].key;
      const Cells::Filled cell = Cells::filled(cell_of(key));
      if (cell.end - cell.begin < Cells::kCrowdedRows || cell.is_marked || key == rows()[cell.begin].key)
        continue;
      Cells::mark(cell_of(key));
      has_marked = true;
    }
    if (__syncthreads_or(has_marked) == 0) return false;
    u32 comparisons = 0;
    for (u32 number = threadIdx.x; number < Cells::size(); number += blockDim.x) {
      const Cells::Filled cell = Cells::filled(number);
      if (cell.is_marked) comparisons += (cell.end - cell.begin) * (cell.end - cell.begin);
    }
    return block_sums(comparisons).total >
           size_ * kComparisonsPerDigit * ceil_div(end_bit() - first_bit(), kDigitBits);
  }

  __device__ u32 rank_of(T key, u32 at) const {
    const Cells::Filled cell = Cells::filled(cell_of(key));
    if (cell.end - cell.begin >= Cells::kCrowdedRows && !cell.is_marked) return at;
    u32 rank = cell.begin;
#pragma unroll 1
    for (u32 other = cell.begin; other < cell.end; ++other)
      rank += (other < at ? rows()[other].key <= key : rows()[other].key < key) ? 1 : 0;
    return rank;
  }

  /// The products of different keys lie at least the multiplier apart, so their lower bits decide nothing.
  __device__ u32 first_bit() const {
    return min(63U - __clzll(static_cast<i64>(u64{radix_.multiplier})), end_bit());
  }
  __device__ u32 end_bit() const { return 8 * sizeof(T) - radix_.bits; }

  /// It is stable from one digit to the next: a warp has consecutive rows, and places them in their order.
  __device__ void sort_by_digits() const {
    const u32 first = warp_in_block() * kWarpSize * kRows + lane();
#pragma unroll 1
    for (u32 bit = first_bit(); bit < end_bit(); bit += kDigitBits) {
      const auto digit_of = [&](T key) {
        return static_cast<u32>(radix_.product(key) >> bit) % (1 << kDigitBits);
      };
      const auto cell_for = [&](u32 digit) { return digit * (blockDim.x / kWarpSize) + warp_in_block(); };
      Row mine[kRows]{};
      for_each_mine(first, kWarpSize, [&](u32 i, u32 at) { mine[i] = rows()[at]; });
      Cells::clear();
      for_each_mine(first, kWarpSize,
                    [&](u32 i, u32 /*at*/) { Cells::add(cell_for(digit_of(mine[i].key)), 1); });
      Cells::turn_counts_into_starts();
#pragma unroll
      for (u32 i = 0; i < kRows; ++i) {
        const bool exists = first + i * kWarpSize < size_;
        const u32 digit = digit_of(mine[i].key);
        const u32 peers = lanes_with_digit(digit) & __ballot_sync(kWholeWarp, exists);
        const u32 before = __popc(peers & lanes_below());
        const u32 start = exists && before == 0 ? Cells::add(cell_for(digit), __popc(peers)) : 0;
        const u32 at = __shfl_sync(kWholeWarp, start, __ffs(peers) - 1) + before;
        if (exists) rows()[at] = mine[i];
        __syncwarp();
      }
      __syncthreads();
    }
  }

  /// A ballot for each bit is quicker than __match_any_sync, which takes a step for each value.
  __device__ static u32 lanes_with_digit(u32 digit) {
    u32 lanes = kWholeWarp;
#pragma unroll
    for (u32 bit = 0; bit < kDigitBits; ++bit) {
      const bool is_set = (digit >> bit & 1) != 0;
      lanes &= __ballot_sync(kWholeWarp, is_set) ^ (is_set ? 0 : kWholeWarp);
    }
    return lanes;
  }

  const Radix<T>& radix_;
  u32 size_;
};

}  // namespace opsweep
