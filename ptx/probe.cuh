// Looks the rows of a tile up in any table that has `start` and `next`, as those of ptx/hash_table.hpp do.
#pragma once

#include "ptx/load.cuh"

namespace opsweep {

/// The searches of a tile's live rows, which all start before any is waited for.
template <class Table, u32 kRows, u32 kRun, class Key>
class Searches {
 public:
  using Partners = Values<typename Table::Value, kRows>;

  /// Dead rows start too, with whatever keys they hold, which costs less than a branch.
  __device__ Searches(const Table& table, const Values<Key, kRows>& keys) : table_(table), keys_(keys) {
#pragma unroll
    for (u32 i = 0; i < kRows; ++i) cursors_[i] = table.start(keys[i]);
  }

  /// Gives each live row its next partner, and drops those that have no more.
  __device__ Partners advance(Tile<kRows, kRun>& tile) {
    Partners partners{};
    typename Tile<kRows, kRun>::Mask found = 0;
#pragma unroll
    for (u32 i = 0; i < kRows; ++i) {
      typename Table::Value value{};
      if (tile.is_live(i) && table_.next(keys_[i], cursors_[i], value)) found |= decltype(found){1} << i;
      partners.set(i, value);
    }
    tile.live = found;
    return partners;
  }

 private:
  const Table& table_;
  const Values<Key, kRows>& keys_;
  typename Table::Cursor cursors_[kRows];
};

/// Keeps the rows whose keys are in the table, and gives their values. The rows that an anti join or an outer
/// join asks for are those that were live before and are not now.
template <u32 kRows, u32 kRun, class Table, class Key>
  requires Table::kOneMatch
__device__ auto probe(Tile<kRows, kRun>& tile, const Table& table, const Values<Key, kRows>& keys) {
  // Rows that a filter has dropped all look key 0 up, whose slot stays in the cache.
  Values<Key, kRows> live_keys{};
  tile.for_each_live([&](u32 i) { live_keys.set(i, keys[i]); });
  return Searches<Table, kRows, kRun, Key>(table, live_keys).advance(tile);
}

/// Calls `visit(matched, partners)` with the rows that have a first partner, then with those that have a
/// second, and so on. Threads that must visit together agree through `any(has_more)` whether to go on.
template <u32 kRows, u32 kRun, class Table, class Key, class Any, class Visit>
__device__ void for_each_match(Tile<kRows, kRun> tile, const Table& table, const Values<Key, kRows>& keys,
                               Any any, Visit visit) {
  Searches<Table, kRows, kRun, Key> searches(table, keys);
  do {
    const auto partners = searches.advance(tile);
    visit(tile, partners);
  } while (!Table::kOneMatch && any(tile.live != 0));
}

}  // namespace opsweep
