// Tables that one block builds in shared memory. `fill` takes as many rows from the front of a range as
// fit, and returns where it stopped; a barrier must follow it. Their keys are scrambled.
#pragma once

#include "operators/common/pair_tile.cuh"
#include "operators/join/arguments.hpp"

namespace opsweep {

/// Partitioning has scrambled the keys already.
template <class Source, class Rows>
__device__ Rows with_scrambled_keys(Rows tile) {
  if constexpr (std::is_same_v<Source, ColumnRows<typename Source::Key>>) tile.scramble_keys();
  return tile;
}

/// Rows in arrival order, chained by bucket.
///
/// A row keeps its key's hash, which says as much as the key. The hash's top bits are those of the
/// partition and the bucket, so they need no storing: shifting them out makes room for the link, and a
/// step along a chain is one load. The last row of a chain links to itself.
template <class T, bool kUniqueKeys>
class ChainedTable {
 public:
  static constexpr bool kOneMatch = kUniqueKeys;
  using Value = T;
  using Cursor = u32;

  __device__ explicit ChainedTable(const SharedTableShape& shape)
      : shape_(shape), link_bits_(min(16U, shape.partition_bits + shape.bucket_bits)) {}

  template <class Source>
  __device__ u64 fill(const Source& source, RowRange range) const {
    using Rows = PairTile<T, kSharedJoinRowsPerThread<T>>;
    range.end = min(range.end, range.begin + shape_.capacity);

    const auto clear = [&] {
      for (u32 i = threadIdx.x; i < (1U << shape_.bucket_bits) / 4; i += blockDim.x) {
        shared_memory<uint4>()[i] = {kNone, kNone, kNone, kNone};
      }
      __syncthreads();
    };
    for_each_pair_tile<Rows>(
        source, range, first_tile(range), Rows::block_rows(), clear, [&](const Rows& loaded) {
          const Rows tile = with_scrambled_keys<Source>(loaded);
          tile.for_each_live([&](u32 i) { insert(tile.pair(i), tile.row(i) - range.begin); });
        });
    return range.end;
  }

  __device__ Cursor start(T key) const { return *head(key); }

  __device__ bool next(T key, Cursor& cursor, Value& match) const {
    const Bits<T> tag = tag_of(key);
    const u32 link_mask = (1U << link_bits_) - 1;
    bool found = false;
    while (cursor != kNone && !found) {
      const Pair<T> entry = entries()[cursor];
      const u32 link = static_cast<u32>(entry.key) & link_mask;
      found = (static_cast<Bits<T>>(entry.key) ^ tag) <= link_mask;
      match = entry.payload;
      cursor = link == cursor ? kNone : link;
    }
    return found;
  }

  /// The first entry of the key's chain that has it.
  __device__ u32 place_of(T key) const {
    const u32 link_mask = (1U << link_bits_) - 1;
    u32 place = *head(key);
    while ((static_cast<Bits<T>>(entries()[place].key) ^ tag_of(key)) > link_mask)
      place = static_cast<u32>(entries()[place].key) & link_mask;
    return place;
  }

 private:
  static constexpr u32 kNone = 0xffffffff;

  __device__ u32* head(T key) const { return shared_memory<u32>() + shape_.bucket_of(key); }
  __device__ Pair<T>* entries() const { return shared_memory<Pair<T>>(sizeof(u32) << shape_.bucket_bits); }
  __device__ Bits<T> tag_of(T key) const { return hash_of_scrambled(key) << link_bits_; }

  __device__ void insert(Pair<T> row, u32 index) const {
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
class SharedFoldedTable : public FoldedTable<T, TableOptions{.is_in_shared_memory = true}> {
  using Rows = PairTile<T, 1>;

 public:
  __device__ explicit SharedFoldedTable(const SharedTableShape& shape) {
    this->slots = shared_memory<Slot<T, Totals>>();
    this->size = (shape.capacity - 1) & ~1U;
  }

  template <class Source>
  __device__ u64 fill(const Source& source, RowRange range) const {
    for (u32 i = threadIdx.x; i <= this->size; i += blockDim.x) this->slots[i] = {};
    Rows next;
    next.load_at(source, range.begin, range);
    __syncthreads();
    const u32 max_keys = this->size * kMaxEighthsFull / 8;
    u64 start = range.begin;
    for (u32 keys = 0; start < range.end && keys + blockDim.x <= max_keys; start += blockDim.x) {
      const Rows tile = with_scrambled_keys<Source>(next);
      next.load_at(source, start + blockDim.x, range);
      keys += __syncthreads_count(tile.is_live(0) &&
                                  this->insert(tile.keys[0], summand(source, tile.payloads[0]), 0));
    }
    return min(start, range.end);
  }
};

}  // namespace opsweep
