// Moves a tile's values between a column and registers.
#pragma once

#include <type_traits>

#include "ptx/bulk_copy.cuh"
#include "ptx/launchable.hpp"
#include "ptx/tile.cuh"

namespace opsweep {

/// A value for each of a thread's rows, in registers. Its indices must be known at compile time.
template <class T, u32 kRows>
struct Values {
  T items[kRows];

  __device__ const T& operator[](u32 i) const { return items[i]; }
  __device__ void set(u32 i, T value) { items[i] = value; }
};

/// Narrow values stay packed in words, or the compiler would give each a register of its own.
template <class T, u32 kRows>
  requires(sizeof(T) < 4)
struct Values<T, kRows> {
  static constexpr u32 kPerWord = 4 / sizeof(T);

  u32 items[ceil_div(kRows, kPerWord)];

  __device__ T operator[](u32 i) const { return static_cast<T>(items[i / kPerWord] >> shift(i)); }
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

/// Has the rows of a block's tile wait in L2, unless the column ends among them. One thread calls it.
template <class Tile, class T>
__device__ void prefetch_tile(LaunchableSpan<const T> column, u64 start) {
  if (start + Tile::block_rows() <= column.size())
    prefetch_to_l2(column.get() + start, Tile::block_rows() * sizeof(T));
}

}  // namespace opsweep
