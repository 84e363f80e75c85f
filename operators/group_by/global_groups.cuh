#pragma once

#include "operators/group_by/arguments.hpp"
#include "ptx/atomics.hpp"

namespace opsweep {

/// What a slot holds for a key, as 0 means empty.
template <class T>
__device__ T mark_of(T key) {
  return key == 0 ? 1 : key;
}

template <class T>
__device__ u64 home_slot(const GlobalGroups<T>& table, T key) {
  return key == 0 ? table.size : scale_to(mixed_hash(key), table.size);
}

/// Finds or makes the key's slot. Null if the table has overflowed.
template <class T>
__device__ GroupSlot<T>* claim_slot(const GlobalGroups<T>& table, T key) {
  constexpr u64 kProbesBetweenChecks = 16;
  const T mark = mark_of(key);
  u64 index = home_slot(table, key);
#pragma unroll 1
  for (u64 probes = 1; probes <= table.most_probes; ++probes) {
    GroupSlot<T>* slot = &table.slots[index];
    // A key never changes once it is set, so a stale read only costs the atomic.
    T found = slot->key;
    if (found == 0) found = atomic_replace(&slot->key, T{0}, mark);
    if (found == 0 || found == mark) return slot;
    if (probes % kProbesBetweenChecks == 0 && static_cast<volatile u64&>(table.overflowed[0]) != 0)
      return nullptr;
    index = index + 1 == table.size ? 0 : index + 1;
  }
  table.overflowed[0] = 1;
  return nullptr;
}

template <class T>
__device__ void add_to_group(const GlobalGroups<T>& table, T key, u64 sum) {
  if (GroupSlot<T>* slot = claim_slot(table, key)) atomic_add(&slot->sum, sum);
}

/// The guard keeps a miscount from writing out of bounds; verification then reports it.
template <class T>
__device__ void write_group(const GroupOutput<T>& output, u64 position, T key, u64 sum) {
  if (position >= output.keys.size()) return;
  output.keys[position] = key;
  output.sums[position] = sum;
}

}  // namespace opsweep
