#pragma once

#include "ptx/hash_table.hpp"
#include "ptx/launchable.hpp"

namespace opsweep {

/// An aggregate for each key, in global memory. It may turn out too small, since the groups are only
/// estimated.
template <class Key, class Aggregate>
struct GroupTable {
  using Table = HashTable<Key, Aggregate, TableOptions{.mixes_hash = true}>;

  Table table;
  /// A row that finds no slot in so many steps is dropped, and sets `overflowed`.
  u64 max_probes;
  LaunchablePtr<u64> overflowed;
};

}  // namespace opsweep
