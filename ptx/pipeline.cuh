// All that the generated kernels of a query use.
#pragma once

#include "ptx/block_groups.cuh"
#include "ptx/filter.cuh"
#include "ptx/overlap.cuh"
#include "ptx/packed/load.cuh"
#include "ptx/pipeline.hpp"
#include "ptx/probe.cuh"
#include "ptx/queue.cuh"

namespace opsweep {

/// `value(i)` for every row, live or not.
template <class T, u32 kRows, u32 kRun, class Value>
__device__ Values<T, kRows> compute(const Tile<kRows, kRun>& /*tile*/, Value value) {
  Values<T, kRows> values{};
#pragma unroll
  for (u32 i = 0; i < kRows; ++i) values.set(i, static_cast<T>(value(i)));
  return values;
}

template <class Item, u32 kRows, class T, u32 kMaxBytes>
__device__ Values<T, kRows> load(const Batch<Item, kRows>& batch, const PackedColumn<T, kMaxBytes>& column) {
  return gather(batch, column, batch.column(&Item::row));
}

/// Drops the rows for which `holds(i)` is false.
template <u32 kRows, u32 kRun, class Predicate>
__device__ void keep(Tile<kRows, kRun>& tile, Predicate holds) {
  keep(tile, compute<u32>(tile, holds), [](u32 truth) { return truth != 0; });
}

/// For ranges that ascend.
template <u32 kRanges>
__device__ bool is_in_any(const Between<i64> (&ranges)[kRanges], i64 value) {
  u32 first = 0;
  for (u32 count = kRanges; count > 1; count -= count / 2)
    first += ranges[first + count / 2].low <= value ? count / 2 : 0;
  return ranges[first](value);
}

/// Keeps the rows whose keys are in the bitmap, and gives their positions.
template <u32 kRows, u32 kRun, class Key>
__device__ Values<u32, kRows> probe(Tile<kRows, kRun>& tile, const KeyBitmap& bitmap,
                                    const Values<Key, kRows>& keys) {
  const auto positions = compute<u32>(tile, [&](u32 i) { return bitmap.position(keys[i]); });
  // Dead rows all read the same word, which costs less than a branch.
  keep(tile, [&](u32 i) { return bitmap.has(tile.is_live(i) ? positions[i] : 0); });
  return positions;
}

/// Adds the keys of the live rows, and gives their positions.
template <u32 kRows, u32 kRun, class Key>
__device__ Values<u32, kRows> insert(const Tile<kRows, kRun>& tile, const KeyBitmap& bitmap,
                                     const Values<Key, kRows>& keys, u64 /*first_row*/) {
  const auto positions = compute<u32>(tile, [&](u32 i) { return bitmap.position(keys[i]); });
  KeyBitmap::Writer writer(bitmap);
  tile.for_each_live([&](u32 i) { writer.add(positions[i]); });
  writer.flush();
  return positions;
}

template <u32 kRows, u32 kRun>
__device__ Values<u32, kRows> insert(const Tile<kRows, kRun>& tile, const KeyRows& table,
                                     const Values<i64, kRows>& keys, u64 first_row) {
  const auto positions = compute<u32>(tile, [&](u32 i) { return first_row + tile.row(i); });
  tile.for_each_live([&](u32 i) { table.insert_unique(keys[i], positions[i]); });
  return positions;
}

/// Has the block copy a bitmap into `words` in shared memory. A barrier must follow.
template <u32 kWords>
__device__ KeyBitmap shared_copy(KeyBitmap bitmap, u32 (&words)[kWords]) {
#pragma unroll 4
  for (u32 i = threadIdx.x; i < kWords / 4; i += blockDim.x)
    reinterpret_cast<uint4*>(words)[i] = __ldg(reinterpret_cast<const uint4*>(bitmap.words) + i);
  bitmap.words = words;
  return bitmap;
}

}  // namespace opsweep
