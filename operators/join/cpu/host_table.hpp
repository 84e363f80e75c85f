#pragma once

#include <span>

#include "operators/join/table_memory.hpp"

namespace opsweep {

/// What CPU threads use in place of a kind of table.
template <class Table>
using HostTable = std::conditional_t<kHoldsLists<Table>, LinkedTable<typename Table::Key>, Table>;

/// The part of a table that is addressed by hash.
template <class Table>
const auto& hashed_part(const Table& table) {
  if constexpr (Table::kOneMatch) {
    return table;
  } else {
    return table.heads;
  }
}

template <class Table>
using SlotOf = std::remove_pointer_t<decltype(hashed_part(Table{}).slots)>;

template <class Table>
std::span<SlotOf<Table>> slots_of(const Table& table) {
  return {hashed_part(table).slots, hashed_part(table).size + 1};
}

/// A table of `size` slots for `rows` rows.
template <class Table>
Table allocate_host_table(Workspace& workspace, u64 size, u64 rows, u32 used_hash_bits) {
  SlotOf<Table>* slots = workspace.allocate_on_host<SlotOf<Table>>(Role::scratch, size + 1).data();
  if constexpr (Table::kOneMatch) {
    return {{slots, size, used_hash_bits}};
  } else {
    return {{slots, size, used_hash_bits},
            workspace.allocate_on_host<typename Table::Link>(Role::scratch, rows).data()};
  }
}

}  // namespace opsweep
