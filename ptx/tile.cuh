// How the threads of a block share a tile of a column.
#pragma once

#include "harness/memory/launchable.hpp"
#include "ptx/bulk_copy.cuh"
#include "ptx/threads.cuh"
#include "ptx/tile.hpp"
#include "ptx/vector.cuh"

namespace opsweep {

/// Narrow values stay packed in words, or the compiler would give each a register of its own.
template <class T>
using PackedWord = std::conditional_t<(sizeof(T) < 4), u32, T>;

template <class T>
__device__ Vector<PackedWord<T>> load_packed(const T* address) {
  return load_once(reinterpret_cast<const PackedWord<T>*>(address));
}

/// Rows past the column's end are zeros.
template <class T>
__device__ Vector<PackedWord<T>> load_padded(LaunchableSpan<const T> column, u64 row) {
  if (row + Vector<T>::kSize <= column.size()) return load_packed(column.get() + row);
  // Shifting the rows in needs no indexing, which would put the vector in local memory.
  unsigned __int128 bits = 0;
#pragma unroll 1
  for (u64 end = column.size(); end > row; --end) {
    bits = bits << (8 * sizeof(T)) | static_cast<std::make_unsigned_t<T>>(column[end - 1]);
  }
  Vector<PackedWord<T>> vector;
  memcpy(&vector, &bits, sizeof vector);
  return vector;
}

/// One thread's part of a tile. A warp's rows are consecutive: vector 0 of each lane, then vector 1, ...
template <class T, u32 kVectors>
struct TileSlice {
  Vector<PackedWord<T>> vectors[kVectors];

  /// Value `j` of vector `i`.
  __device__ T value(u32 i, u32 j) const {
    constexpr u32 kPerWord = Vector<T>::kSize / Vector<PackedWord<T>>::kSize;
    return static_cast<T>(vectors[i].items[j / kPerWord] >> (8 * sizeof(T) * (j % kPerWord)));
  }

  __device__ static u32 rows() { return tile_rows<T>(blockDim.x, kVectors); }
  __device__ static u64 first_row(u32 tile) { return u64{tile} * rows(); }
  __device__ static bool is_full(u64 column_rows, u32 tile) {
    return first_row(tile) + rows() <= column_rows;
  }
  /// Where in the tile this thread's vector `i` starts.
  __device__ static u32 offset(u32 i) {
    return (warp_in_block() * kVectors * kWarpSize + lane()) * Vector<T>::kSize +
           i * kWarpSize * Vector<T>::kSize;
  }

  /// For one thread of the block to call.
  __device__ static void prefetch(LaunchableSpan<const T> column, u32 tile) {
    if (is_full(column.size(), tile)) prefetch_to_l2(column.get() + first_row(tile), rows() * sizeof(T));
  }

  __device__ void load(LaunchableSpan<const T> column, u32 tile) {
    if (is_full(column.size(), tile)) {
      const T* mine = column.get() + first_row(tile) + offset(0);
#pragma unroll
      for (u32 i = 0; i < kVectors; ++i) vectors[i] = load_packed(mine + i * kWarpSize * Vector<T>::kSize);
      return;
    }
#pragma unroll
    for (u32 i = 0; i < kVectors; ++i) vectors[i] = load_padded(column, first_row(tile) + offset(i));
  }
};

}  // namespace opsweep
