#pragma once

#include <algorithm>

#include "operators/join/cpu/cpu_join.hpp"
#include "operators/join/table_memory.hpp"

namespace opsweep {

template <class Table>
Table allocate_host_table(Workspace& workspace, u64 size, u64 rows, u32 used_hash_bits) {
  return lay_out_table<Table>(size, rows, used_hash_bits, [&]<class Item>(Item, u64 count) {
    return workspace.allocate_on_host<Item>(Role::scratch, count).data();
  });
}

template <class Table>
std::span<SlotOf<Table>> slots_of(const Table& table) {
  return {hashed_part(table).slots, hashed_part(table).size + 1};
}

/// A join on CPU threads through one table.
template <class Table>
class OneTableCpuJoin final : public CpuJoin<typename Table::Key> {
  using T = typename Table::Key;

 public:
  explicit OneTableCpuJoin(const JoinJob& job)
      : CpuJoin<T>(job),
        threads_(job.workspace.threads()),
        table_(allocate_host_table<Table>(job.workspace, noted_slots<Table>(job), job.build_rows(), 0)) {}

  void run(Run& run) override {
    run.phase("build");
    build(run);
    run.phase("probe");
    for_each_morsel(run.host_column<T>("probe", 0).size(),
                    [&](RowRange morsel) { probe_morsel(run, morsel); });
  }

  void build(const Run& run) {
    this->clear_output();
    const auto slots = slots_of(table_);
    for_each_morsel(slots.size(), [&](RowRange morsel) {
      std::ranges::fill(slots.subspan(morsel.begin, morsel.size()), SlotOf<Table>{});
    });
    for_each_morsel(run.host_column<T>("build", 0).size(), [&](RowRange morsel) {
      const Table table = table_;
      this->for_each_row(table, morsel, reader_of(run, "build"),
                         [&](Pair<T> row, u64 index) { table.insert(row.key, row.payload, index); });
    });
  }

  void probe_morsel(const Run& run, RowRange morsel) { this->probe(table_, morsel, reader_of(run, "probe")); }

 private:
  static auto reader_of(const Run& run, const std::string& role) {
    return [keys = run.host_column<T>(role, 0), payloads = run.host_column<T>(role, 1)](u64 i) {
      return Pair<T>{keys[i], payloads[i]};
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
  Table table_;
};

}  // namespace opsweep
