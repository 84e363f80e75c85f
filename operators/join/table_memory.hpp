#pragma once

#include "operators/join/join_job.hpp"
#include "operators/join/tables.hpp"

namespace opsweep {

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
constexpr u64 link_bytes() {
  if constexpr (!Table::kOneMatch) return sizeof(typename Table::Link);
  return 0;
}

/// The slots of a join's one hash table, which it notes as `detail.table_slots`.
template <class Table>
u64 noted_slots(const JoinJob& job) {
  const u64 slots = job.slots(sizeof(SlotOf<Table>));
  job.workspace.note("table_slots", slots);
  return slots;
}

/// A table of `size` slots for `rows` rows. `allocate(Item{}, count)` gives the address of so many items.
template <class Table, class Allocate>
Table lay_out_table(u64 size, u64 rows, u32 used_hash_bits, Allocate allocate) {
  SlotOf<Table>* slots = allocate(SlotOf<Table>{}, size + 1);
  if constexpr (Table::kOneMatch) {
    return {{slots, size, used_hash_bits}};
  } else {
    return {{{slots, size, used_hash_bits}, allocate(typename Table::Link{}, rows)}};
  }
}

/// A table in memory that the GPU can reach, and what of it must be zeroed.
template <class Table>
struct GpuTable {
  Table table;
  LaunchableSpan<std::byte> to_clear;
};

template <class Table>
GpuTable<Table> allocate_hash_table(Workspace& workspace, u64 size, u64 rows) {
  const auto table = lay_out_table<Table>(size, rows, 0, [&]<class Item>(Item, u64 count) {
    return address_of(workspace.allocate<Item>("table", count));
  });
  return {
      table,
      LaunchableSpan<SlotOf<Table>>::from_raw(hashed_part(table).slots, size + 1).template cast<std::byte>()};
}

/// Calls `use(Table{})` with the kind of hash table that the build keys and the output call for.
template <class T, class Use>
auto with_hash_table(const JoinJob& job, Use use) {
  if (job.build_keys().is_unique) return use(UniqueTable<T>{});
  return job.folds() ? use(FoldedTable<T>{}) : use(ListTable<T>{});
}

template <template <class> class Join>
std::unique_ptr<Workload> make_with_hash_table(const Job& any_job) {
  return with_key_type(any_job, []<class T>(const JoinJob& job, T) {
    return with_hash_table<T>(job, [&]<class Table>(Table) -> std::unique_ptr<Workload> {
      return std::make_unique<Join<Table>>(job);
    });
  });
}

}  // namespace opsweep
