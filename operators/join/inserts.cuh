// Puts a tile of build rows into a table in global memory. The whole block calls `insert`, which says whether
// the thread has added a key.
#pragma once

#include "operators/common/pair_tile.cuh"
#include "operators/join/arguments.hpp"
#include "ptx/sinks.cuh"

namespace opsweep {

/// One row a thread, since a thread would wait for each row's atomics in turn.
template <class T>
using BuildTile = PairTile<T, 1>;

/// Lets one row speak for all the rows of its key in a block's tile, since the atomics of a frequent key
/// would queue on one address. Keys that meet in an entry race for it, which the most frequent is likely to
/// win. The rows of the others speak for themselves.
template <class T>
struct EqualKeys {
  struct Entry {
    T key;
    u32 rows;
    union {
      u64 sum;
      ListHead<T>* head;
    };
  };

  /// A barrier must follow before the entry's `rows` are read.
  __device__ explicit EqualKeys(const BuildTile<T>& tile) {
    constexpr u32 kEntryBits = 9;
    __shared__ Entry entries[1 << kEntryBits];
    Entry& mine = entries[top_word(mixed_hash(tile.keys[0])) >> (32 - kEntryBits)];
    __syncthreads();
    if (tile.is_live(0)) mine = {tile.keys[0], 0, {0}};
    __syncthreads();
    if (tile.is_live(0) && mine.key == tile.keys[0]) {
      entry = &mine;
      rank = atomicAdd(&mine.rows, 1);
    }
    speaks = tile.is_live(0) && rank == 0;
  }

  Entry* entry = nullptr;  ///< Null for a row that is on its own.
  u32 rank = 0;
  bool speaks;
};

template <class Table, class T, class Source>
__device__ bool insert(const Table& table, const BuildTile<T>& tile, const Source& /*source*/) {
  if (tile.is_live(0)) table.insert_unique(tile.keys[0], tile.payloads[0]);
  return tile.is_live(0);
}

template <class T, class Source>
__device__ bool insert(const FoldedTable<T>& table, const BuildTile<T>& tile, const Source& source) {
  const EqualKeys<T> equal(tile);
  const auto payload =
      static_cast<u64>(kIsWide<Source> && !tile.is_live(0) ? 0 : summand(source, tile.payloads[0]));
  if (equal.rank != 0) accumulate(&equal.entry->sum, payload);
  __syncthreads();
  if (!equal.speaks) return false;
  return table.add(tile.keys[0], equal.entry != nullptr
                                     ? Totals{equal.entry->rows, equal.entry->sum + payload}
                                     : Totals{1, payload});
}

template <class T, class Source>
__device__ bool insert(const ListTable<T>& table, BuildTile<T> tile, const Source& /*source*/) {
  const EqualKeys<T> equal(tile);
  Repeat<T> row{.payload = tile.payloads[0]};
  __syncthreads();
  if (equal.speaks) {
    row.head = table.claim(tile.keys[0]).value;
    row.rank = atomicAdd(&row.head->rows, equal.entry != nullptr ? equal.entry->rows : 1);
    // From here on, the entry's `rows` are those that its list had before.
    if (equal.entry != nullptr) *equal.entry = {.key = tile.keys[0], .rows = row.rank, .head = row.head};
  }
  __syncthreads();
  if (equal.rank != 0) row = {equal.entry->head, equal.entry->rows + equal.rank, row.payload};
  const bool is_first = equal.speaks && row.rank == 0;
  if (is_first) {
    row.head->first = row.payload;
    tile.drop(0);
  }
  append(tile, &table.counts->repeats, ListTable<T>::kMaxRows,
         [&](u64 position, u32 /*i*/) { table.repeats[position] = row; });
  return is_first;
}

}  // namespace opsweep
