// Puts a tile of build rows into a table in global memory. The whole block calls `insert`.
#pragma once

#include "operators/common/pair_tile.cuh"
#include "operators/join/arguments.hpp"
#include "ptx/sinks.cuh"

namespace opsweep {

template <class Table>
using BuildTile = PairTile<typename Table::Key, kBuildRowsPerThread<Table>>;

/// Lets one row speak for all the rows of its key in a block's tile, since the atomics of a frequent key
/// would queue on one address. Keys that meet in an entry race for it, which the most frequent is likely to
/// win. The rows of the others speak for themselves.
template <class T, u32 kRows>
class EqualKeys {
 public:
  struct Entry {
    T key;
    u32 rows;
    union {
      u64 sum;
      ListHead<T>* head;
    };
  };

  /// A barrier must follow before an entry's `rows` are read.
  __device__ explicit EqualKeys(const PairTile<T, kRows>& tile) {
    constexpr u32 kEntryBits = 9;
    __shared__ Entry entries[1 << kEntryBits];
    __syncthreads();
    tile.for_each_live([&](u32 i) {
      entries_[i] = &entries[top_word(mixed_hash(tile.keys[i])) >> (32 - kEntryBits)];
      *entries_[i] = {tile.keys[i], 0, {0}};
    });
    __syncthreads();
    tile.for_each_live([&](u32 i) {
      if (entries_[i]->key != tile.keys[i]) entries_[i] = nullptr;
      if (entries_[i] != nullptr) ranks_[i] = atomicAdd(&entries_[i]->rows, 1);
    });
  }

  /// Null for a row that is on its own.
  __device__ Entry* entry(u32 i) const { return entries_[i]; }
  /// The row of rank 0 speaks.
  __device__ u32 rank(u32 i) const { return ranks_[i]; }

 private:
  Entry* entries_[kRows]{};
  u32 ranks_[kRows]{};
};

template <class Table>
__device__ void insert(const Table& table, const BuildTile<Table>& tile) {
  tile.for_each_live([&](u32 i) { table.insert_unique(tile.keys[i], tile.payloads[i]); });
}

template <class T>
__device__ void insert(const FoldedTable<T>& table, const BuildTile<FoldedTable<T>>& tile) {
  const EqualKeys keys(tile);
  tile.for_each_live([&](u32 i) {
    if (keys.rank(i) != 0) accumulate(&keys.entry(i)->sum, static_cast<u64>(tile.payloads[i]));
  });
  __syncthreads();
  tile.for_each_live([&](u32 i) {
    if (keys.rank(i) != 0) return;
    Totals part = keys.entry(i) != nullptr ? Totals{keys.entry(i)->rows, keys.entry(i)->sum} : Totals{1};
    part.sum += static_cast<u64>(tile.payloads[i]);
    table.add(tile.keys[i], part);
  });
}

template <class T>
__device__ void insert(const ListTable<T>& table, BuildTile<ListTable<T>> tile) {
  const EqualKeys keys(tile);
  __syncthreads();
  Repeat<T> rows[kBuildRowsPerThread<ListTable<T>>]{};
  tile.for_each_live([&](u32 i) {
    if (keys.rank(i) == 0) rows[i].head = table.claim(tile.keys[i]).value;
  });
  tile.for_each_live([&](u32 i) {
    if (keys.rank(i) == 0)
      rows[i].rank = atomicAdd(&rows[i].head->rows, keys.entry(i) != nullptr ? keys.entry(i)->rows : 1);
  });
  // From here on, an entry's `rows` are those that its list had before.
  tile.for_each_live([&](u32 i) {
    if (keys.rank(i) != 0 || keys.entry(i) == nullptr) return;
    keys.entry(i)->rows = rows[i].rank;
    keys.entry(i)->head = rows[i].head;
  });
  __syncthreads();
  tile.for_each_live([&](u32 i) {
    if (keys.rank(i) != 0) rows[i] = {keys.entry(i)->head, keys.entry(i)->rows + keys.rank(i)};
    rows[i].payload = tile.payloads[i];
    if (rows[i].rank != 0) return;
    rows[i].head->first = rows[i].payload;
    tile.drop(i);
  });
  append(tile, &table.counts->repeats, ListTable<T>::kMaxRows,
         [&](u64 position, u32 i) { table.repeats[position] = rows[i]; });
}

}  // namespace opsweep
