#pragma once

#include <memory>

#include "operators/join/join_job.hpp"
#include "operators/join/tables.hpp"

namespace opsweep {

/// A table in memory that the GPU can reach, and what of it must be zeroed.
template <class Table>
struct GpuTable {
  Table table;
  LaunchableSpan<std::byte> to_clear;
};

/// Tables are plain structs that the CPU variants share, so they hold plain addresses.
template <class T>
T* address_of(LaunchableSpan<T> memory) {
  return static_cast<T*>(memory.data().address());
}

template <class Table>
constexpr u64 link_bytes() {
  if constexpr (requires { typename Table::Link; }) return sizeof(typename Table::Link);
  return 0;
}

template <class Table>
GpuTable<Table> allocate_open_table(Workspace& workspace, u64 slots, u64 rows) {
  const auto memory = workspace.allocate<typename Table::Slot>("table", slots + 1);
  Table table{{address_of(memory), slots}};
  if constexpr (link_bytes<Table>() != 0)
    table.links = address_of(workspace.allocate<typename Table::Link>("table", rows));
  return {table, memory.template cast<std::byte>()};
}

/// Calls `use(Table{})` with the kind of open table that the build keys and the output call for.
template <class T, class Use>
auto with_open_table(const JoinJob& job, Use use) {
  if (job.catalogue.unique_keys) return use(UniqueTable<T>{});
  return job.folds() ? use(FoldedTable<T>{}) : use(ListTable<T>{});
}

template <template <class> class Join, class T, class... Arguments>
std::unique_ptr<Workload> make_with_open_table(const JoinJob& job, Arguments... arguments) {
  return with_open_table<T>(job, [&]<class Table>(Table /*kind*/) -> std::unique_ptr<Workload> {
    return std::make_unique<Join<Table>>(job, arguments...);
  });
}

}  // namespace opsweep
