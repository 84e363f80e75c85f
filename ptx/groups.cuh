// Grouping into a table in global memory.
#pragma once

#include "ptx/aggregates.hpp"
#include "ptx/filter.cuh"
#include "ptx/groups.hpp"
#include "ptx/sinks.cuh"

namespace opsweep {

/// Finds or makes the key's group. Null if the table has overflowed.
template <class Key, class Aggregate>
__device__ Aggregate* group_of(const GroupTable<Key, Aggregate>& groups, Key key) {
  const auto gives_up = [&](u64 probes) {
    constexpr u64 kProbesBetweenChecks = 16;
    volatile u64& overflowed = groups.overflowed[0];
    if (probes == groups.max_probes) overflowed = 1;
    return probes == groups.max_probes || (probes % kProbesBetweenChecks == 0 && overflowed != 0);
  };
  return groups.table.claim(key, gives_up).value;
}

template <class Key, class Aggregate>
__device__ void add(const GroupTable<Key, Aggregate>& groups, Key key, const Aggregate& part) {
  if (Aggregate* group = group_of(groups, key)) accumulate(group, part);
}

/// The fast path: adds `part(i)` for the rows whose groups are in their first slots, with all their loads in
/// flight at once, and drops those rows.
template <class Key, class Aggregate, u32 kRows, u32 kRun, class Part>
__device__ void add_known(const GroupTable<Key, Aggregate>& groups, Tile<kRows, kRun>& tile,
                          const Values<Key, kRows>& keys, Part part) {
  const auto& table = groups.table;
  Slot<Key, Aggregate>* slots[kRows];
  Key found[kRows];
#pragma unroll
  for (u32 i = 0; i < kRows; ++i) {
    slots[i] = &table.slots[table.home(keys[i])];
    found[i] = tile.is_live(i) ? slots[i]->key : 0;
  }
#pragma unroll
  for (u32 i = 0; i < kRows; ++i) {
    if (found[i] != table.mark(keys[i])) continue;
    accumulate(&slots[i]->value, part(i));
    tile.drop(i);
  }
}

/// Has the grid call `write(position, key, aggregate)` for every group, and count them as `append` does.
template <u32 kSlotsPerThread, class Key, class Aggregate, class Write>
__device__ void append_groups(const GroupTable<Key, Aggregate>& groups, u64* count, u64 capacity,
                              Write write) {
  const auto& table = groups.table;
  for_each_tile<Tile<kSlotsPerThread>>(table.size + 1, [&](Tile<kSlotsPerThread> tile) {
    const auto slots = load(tile, table.slots);
    keep(tile, slots, [](const Slot<Key, Aggregate>& slot) { return slot.key != 0; });
    append(tile, count, capacity, [&](u64 position, u32 i) {
      write(position, tile.row(i) == table.size ? 0 : slots[i].key, slots[i].value);
    });
  });
}

}  // namespace opsweep
