#pragma once

#include <algorithm>

#include "operators/join/cpu_output.hpp"
#include "operators/join/table_memory.hpp"

namespace opsweep {

/// An open table in host memory.
template <class Table>
struct HostTable {
  HostTable(Workspace& workspace, u64 size, u64 rows, u32 used_hash_bits)
      : slots(workspace.allocate_on_host<typename Table::Slot>("scratch", size + 1)),
        table{{slots.data(), size, used_hash_bits}} {
    if constexpr (link_bytes<Table>() != 0) {
      table.links = workspace.allocate_on_host<typename Table::Link>("scratch", rows).data();
    }
  }

  void clear(RowRange part) const {
    std::ranges::fill(slots.subspan(part.begin, part.size()), typename Table::Slot{});
  }

  std::span<typename Table::Slot> slots;
  Table table;
};

/// A join on CPU threads through one table.
template <class Table>
class OneTableCpuJoin final : public CpuJoin<typename Table::Key> {
  using T = typename Table::Key;

 public:
  explicit OneTableCpuJoin(const JoinJob& job)
      : CpuJoin<T>(job),
        threads_(job.workspace.threads()),
        memory_(job.workspace, job.slots(sizeof(typename Table::Slot)), job.build_rows(), 0) {}

  void run(Run& run) override {
    run.phase("build");
    build(run);
    run.phase("probe");
    for_each_morsel(run.host_column<T>("probe", 0).size(),
                    [&](RowRange morsel) { probe_morsel(run, morsel); });
  }

  void build(const Run& run) {
    this->clear_output();
    for_each_morsel(memory_.slots.size(), [&](RowRange morsel) { memory_.clear(morsel); });
    for_each_morsel(run.host_column<T>("build", 0).size(), [&](RowRange morsel) {
      const Table table = memory_.table;
      this->for_each_row(table, morsel, reader_of(run, "build"),
                         [&](Row<T> row, u64 index) { table.insert(row, index); });
    });
  }

  void probe_morsel(const Run& run, RowRange morsel) {
    this->probe(memory_.table, morsel, reader_of(run, "probe"));
  }

 private:
  static auto reader_of(const Run& run, const std::string& role) {
    return [keys = run.host_column<T>(role, 0), payloads = run.host_column<T>(role, 1)](u64 i) {
      return Row<T>{keys[i], payloads[i]};
    };
  }

  template <class Visit>
  void for_each_morsel(u64 rows, Visit visit) const {
    constexpr u64 kMorselRows = 1 << 14;
#pragma omp parallel for num_threads(threads_) schedule(dynamic) if (rows > kMorselRows)
    for (u64 first = 0; first < rows; first += kMorselRows)
      visit(RowRange{first, std::min(rows, first + kMorselRows)});
  }

  int threads_;
  HostTable<Table> memory_;
};

}  // namespace opsweep
