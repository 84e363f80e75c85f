// Tables that one block builds in shared memory. `fill` takes as many rows from the front of a range as
// fit, and returns where it stopped; a barrier must follow it.
#pragma once

#include "operators/join/probe.cuh"

namespace opsweep {

/// Rows in arrival order, chained by bucket.
///
/// A row keeps its key's hash, which says as much as the key. The hash's top bits are those of the
/// partition and the bucket, so they need no storing: shifting them out makes room for the link, and a
/// step along a chain is one load. The last row of a chain links to itself.
template <class T, bool kUniqueKeys>
class ChainedTable {
 public:
  static constexpr bool kOneMatch = kUniqueKeys;
  using Match = T;
  using Cursor = u32;

  __device__ explicit ChainedTable(const SharedTableShape& shape)
      : shape_(shape), link_bits_(min(16U, shape.partition_bits + shape.bucket_bits)) {}

  template <class Source>
  __device__ u64 fill(const Source& source, RowRange range) const {
    using Batch = RowBatch<T, kSharedJoinRowsPerThread<T>>;
    range.end = min(range.end, range.begin + shape_.capacity);
    u32 index = first_tile(range) - range.begin + Batch::first_row_of_thread();
    const auto clear = [&] {
      for (u32 i = threadIdx.x; i < (1U << shape_.bucket_bits) / 4; i += blockDim.x) {
        shared_memory<uint4>()[i] = {kNone, kNone, kNone, kNone};
      }
      __syncthreads();
    };
    for_each_batch<Batch>(source, range, first_tile(range), Batch::tile_rows(), clear,
                          [&](const Batch& batch) {
#pragma unroll
                            for (u32 i = 0; i < Batch::kSize; ++i) {
                              if (batch.has(i)) insert(batch.rows[i], index + i * kWarpSize);
                            }
                            index += Batch::tile_rows();
                          });
    return range.end;
  }

  __device__ Cursor start(T key) const { return *head(key); }

  __device__ bool next(T key, Cursor& cursor, Match& match) const {
    const Bits<T> tag = tag_of(key);
    const u32 link_mask = (1U << link_bits_) - 1;
    bool found = false;
    while (cursor != kNone && !found) {
      const Row<T> entry = entries()[cursor];
      const u32 link = static_cast<u32>(entry.key) & link_mask;
      found = (static_cast<Bits<T>>(entry.key) ^ tag) <= link_mask;
      match = entry.payload;
      cursor = link == cursor ? kNone : link;
    }
    return found;
  }

 private:
  static constexpr u32 kNone = 0xffffffff;

  __device__ u32* head(T key) const {
    return shared_memory<u32>() +
           (top_word(hash_of(key)) << shape_.partition_bits >> (32 - shape_.bucket_bits));
  }
  __device__ Row<T>* entries() const { return shared_memory<Row<T>>(sizeof(u32) << shape_.bucket_bits); }
  __device__ Bits<T> tag_of(T key) const { return hash_of(key) << link_bits_; }

  __device__ void insert(Row<T> row, u32 index) const {
    const u32 previous = atomicExch(head(row.key), index);
    entries()[index] = {static_cast<T>(tag_of(row.key) | (previous == kNone ? index : previous)),
                        row.payload};
  }

  SharedTableShape shape_;
  u32 link_bits_;
};

template <class T>
using UniqueChains = ChainedTable<T, true>;
template <class T>
using DuplicateChains = ChainedTable<T, false>;

/// Only distinct keys fill it, so a few keys with any number of rows go in at once.
template <class T>
class SharedFoldedTable : public FoldedTable<T> {
  using Slot = typename FoldedTable<T>::Slot;

 public:
  __device__ explicit SharedFoldedTable(const SharedTableShape& shape)
      : FoldedTable<T>{{shared_memory<Slot>(), (shape.capacity - 1) & ~1U, shape.partition_bits}} {}

  template <class Source>
  __device__ u64 fill(const Source& source, RowRange range) const {
    for (u32 i = threadIdx.x; i <= this->open.size; i += blockDim.x) this->open.slots[i] = {};
    RowBatch<T, 1> next;
    next.load(source, range.begin, range);
    __syncthreads();
    const u32 most_keys = this->open.size * kFoldedEighthsFull / 8;
    u64 tile = range.begin;
    for (u32 keys = 0; tile < range.end && keys + blockDim.x <= most_keys; tile += blockDim.x) {
      const RowBatch<T, 1> batch = next;
      next.load(source, tile + blockDim.x, range);
      keys += __syncthreads_count(batch.has(0) && this->insert(batch.rows[0], 0));
    }
    return min(tile, range.end);
  }
};

}  // namespace opsweep
