// Moves a tile's values between a column and registers.
#pragma once

#include <type_traits>

#include "ptx/bulk_copy.cuh"
#include "ptx/launchable.hpp"
#include "ptx/tile.cuh"

namespace opsweep {

/// `items[i]` for an array in registers, whose length is a power of two, by a tree of selections.
template <class T, u32 kCount>
__device__ T select(const T (&items)[kCount], u32 i) {
  static_assert((kCount & (kCount - 1)) == 0);
  if constexpr (kCount == 1) {
    return items[0];
  } else {
    T halved[kCount / 2];
#pragma unroll
    for (u32 j = 0; j < kCount / 2; ++j) halved[j] = (i & 1) != 0 ? T{items[2 * j + 1]} : T{items[2 * j]};
    return select(halved, i / 2);
  }
}

/// A value for each of a thread's rows, in registers. Its indices must be known at compile time, but for
/// `at`.
template <class T, u32 kRows>
struct Values {
  T items[kRows];

  __device__ const T& operator[](u32 i) const { return items[i]; }
  __device__ T at(u32 i) const { return select(items, i); }
  __device__ void set(u32 i, T value) { items[i] = value; }
};

/// Narrow values stay packed in words, or the compiler would give each a register of its own.
template <class T, u32 kRows>
  requires(sizeof(T) < 4)
struct Values<T, kRows> {
  static constexpr u32 kPerWord = 4 / sizeof(T);

  u32 items[ceil_div(kRows, kPerWord)];

  __device__ T operator[](u32 i) const { return static_cast<T>(items[i / kPerWord] >> shift(i)); }
  __device__ T at(u32 i) const { return static_cast<T>(select(items, i / kPerWord) >> shift(i)); }
  __device__ void set(u32 i, T value) { items[i / kPerWord] = with(items[i / kPerWord], i, value); }
  /// `word`, with `value` in the place of row `i`.
  __device__ static u32 with(u32 word, u32 i, T value) {
    constexpr u32 kOnes = (1U << 8 * sizeof(T)) - 1;
    return (word & ~(kOnes << shift(i))) | (static_cast<u32>(value) & kOnes) << shift(i);
  }

 private:
  __device__ static u32 shift(u32 i) { return 8 * sizeof(T) * (i % kPerWord); }
};

/// The widest access to an aligned stretch of so many bytes.
template <u32 kBytes>
using Piece = std::conditional_t<kBytes % 16 == 0, uint4, std::conditional_t<kBytes % 8 == 0, uint2, u32>>;

/// Loads aligned bytes that will not be needed again, so that they are first to leave the cache.
template <u32 kBytes>
__device__ void load_once(void* registers, const void* source) {
  using Bits = Piece<kBytes>;
#pragma unroll
  for (u32 i = 0; i < kBytes / sizeof(Bits); ++i) {
    const Bits bits = __ldcs(static_cast<const Bits*>(source) + i);
    memcpy(static_cast<char*>(registers) + i * sizeof bits, &bits, sizeof bits);
  }
}

/// A lazy load skips each run that has no live row.
enum class Loading : bool { lazy, eager };

/// The column's values for the live rows. A dead row gets its own value, or zero.
template <Loading kLoading = Loading::lazy, u32 kRows, u32 kRun, class T>
__device__ Values<T, kRows> load(const Tile<kRows, kRun>& tile, const T* column) {
  constexpr u32 kRunBytes = kRun * sizeof(T);
  Values<T, kRows> values{};
  if constexpr (kRunBytes % 4 == 0) {
    if (tile.is_whole) {
#pragma unroll
      for (u32 i = 0; i < kRows; i += kRun) {
        if (kLoading == Loading::lazy && tile.live_in_run(i / kRun) == 0) continue;
        load_once<kRunBytes>(reinterpret_cast<char*>(values.items) + i * sizeof(T), column + tile.row(i));
      }
      return values;
    }
  }
  if constexpr (sizeof(T) < 4 && kRunBytes % 4 == 0) {
#pragma unroll
    for (u32 first = 0; first < kRows; first += values.kPerWord) {
      u32& word = values.items[first / values.kPerWord];
      // Unrolled, this rare path would take a register a row, and the kernel would be given them all.
#pragma unroll 1
      for (u32 i = 0; i < values.kPerWord; ++i) {
        if (tile.is_live(first + i)) word = values.with(word, i, column[tile.row(first) + i]);
      }
    }
  } else {
    tile.for_each_live([&](u32 i) { values.set(i, column[tile.row(i)]); });
  }
  return values;
}

template <Loading kLoading = Loading::lazy, u32 kRows, u32 kRun, class T>
__device__ Values<T, kRows> load(const Tile<kRows, kRun>& tile, LaunchableSpan<const T> column) {
  return load<kLoading>(tile, column.get());
}

/// Writes the values of the live rows to their places in a column.
template <u32 kRows, u32 kRun, class T>
__device__ void store(const Tile<kRows, kRun>& tile, T* column, const Values<T, kRows>& values) {
  using Bits = Piece<kRun * sizeof(T)>;
  if (tile.live != tile.kAllRows || kRun * sizeof(T) != sizeof(Bits)) {
    return tile.for_each_live([&](u32 i) { column[tile.row(i)] = values[i]; });
  }
#pragma unroll
  for (u32 i = 0; i < kRows; i += kRun) {
    Bits bits;
    memcpy(&bits, reinterpret_cast<const char*>(values.items) + i * sizeof(T), sizeof bits);
    *reinterpret_cast<Bits*>(column + tile.row(i)) = bits;
  }
}

/// The values at the live rows' positions in an array. A dead row gets zero.
template <u32 kRows, u32 kRun, class T>
__device__ Values<T, kRows> gather(const Tile<kRows, kRun>& tile, const T* array,
                                   const Values<u32, kRows>& positions) {
  // Packing narrow values as they come would wait for each load before the next.
  T loaded[kRows]{};
  tile.for_each_live([&](u32 i) { loaded[i] = __ldg(&array[positions[i]]); });
  Values<T, kRows> values{};
#pragma unroll
  for (u32 i = 0; i < kRows; ++i) values.set(i, loaded[i]);
  return values;
}

template <u32 kRows, u32 kRun, class T, class From>
__device__ void scatter(const Tile<kRows, kRun>& tile, T* array, const Values<u32, kRows>& positions,
                        const Values<From, kRows>& values) {
  tile.for_each_live([&](u32 i) { array[positions[i]] = static_cast<T>(values[i]); });
}

/// Has the rows of a block's tile wait in L2, unless the column ends among them. One thread calls it.
template <class Tile, class T>
__device__ void prefetch_tile(LaunchableSpan<const T> column, u64 start) {
  if (start + Tile::block_rows() <= column.size())
    prefetch_to_l2(column.get() + start, Tile::block_rows() * sizeof(T));
}

}  // namespace opsweep
