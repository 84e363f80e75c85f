// How a spilled join divides its memory and its keys.
#pragma once

#include <algorithm>
#include <bit>

#include "operators/join/table_memory.hpp"

namespace opsweep {

constexpr u64 kSpillSlotsPerThreeRows = 5;

inline u64 spill_table_size(u64 capacity) { return table_size_above(capacity * kSpillSlotsPerThreeRows / 3); }

/// The build rows that the GPU memory which is left has room for, in a table and with `row_bytes` each beside
/// it.
template <class Table>
u64 spill_capacity(const JoinJob& job, u64 row_bytes = 0) {
  const u64 bytes = job.workspace.device_bytes_left();
  const u64 slot_bytes = sizeof(typename Table::Slot) + hit_bytes(job);
  // With less room than this, the memory check refuses the case.
  constexpr u64 kMinRows = 1024;
  return std::max(kMinRows, (bytes - std::min(bytes, 3 * slot_bytes + sizeof(ListCounts))) * 3 /
                                (kSpillSlotsPerThreeRows * slot_bytes + 3 * (kListBytes<Table> + row_bytes)));
}

/// Enough partitions that whole ones fill the table well, and few enough for one quick pass. The hash is
/// another than the table's, so that a few partitions spread over all its slots.
template <class T>
Radix<T> spill_radix(u64 build_rows, u64 capacity) {
  return {kMultiplier<T, 0xd1342543de82ef95>,
          std::clamp<u32>(std::bit_width(build_rows / capacity) + 5, 6, 8)};
}

}  // namespace opsweep
