#pragma once

#include <algorithm>

#include "operators/join/cpu/cpu_join.hpp"

namespace opsweep {

/// A join on CPU threads through one table.
template <class Kind>
class OneTableCpuJoin final : public CpuJoin<typename Kind::Key> {
  using Table = HostTable<Kind>;
  using T = typename Table::Key;

 public:
  explicit OneTableCpuJoin(const JoinJob& job)
      : CpuJoin<T>(job),
        threads_(job.workspace.threads()),
        table_(
            allocate_host_table<Table>(job.workspace, noted_slots<SlotOf<Table>>(job), job.build_rows(), 0)),
        hits_(job.workspace.allocate_on_host<u8>(Role::scratch, slots_of(table_).size() * hit_bytes(job))) {}

  void run(Run& run) override {
    run.phase("build");
    for (const Run::CpuStep& step : start(run)) for_each_morsel(step.rows, step.take);
    run.phase("probe");
    for_each_morsel(run.host_column<T>("probe", 0).size(),
                    [&](RowRange morsel) { probe_morsel(run, morsel); });
    if (hits_.empty()) return;
    const WideRows<T> build = this->side(run, "build");
    const BothPayloads payloads{build.payloads, this->side(run, "probe").payloads};
    for_each_morsel(build.rows, [&](RowRange morsel) {
      look_up_rows(build, morsel, payloads, JoinRule::for_build_rows());
    });
  }

  /// Clears the output, and gives the steps that build the table.
  std::vector<Run::CpuStep> start(const Run& run) {
    this->clear_output();
    const auto clear = [slots = slots_of(table_), hits = hits_](RowRange morsel) {
      if (!hits.empty()) std::ranges::fill(hits.subspan(morsel.begin, morsel.size()), 0);
      std::ranges::fill(slots.subspan(morsel.begin, morsel.size()), SlotOf<Table>{});
    };
    const auto insert = [this, build = this->side(run, "build")](RowRange morsel) {
      const Table table = table_;
      with_reader(build, [&](auto rows) {
        this->for_each_row(table, morsel, rows,
                           [&](Pair<T> row, u64 index) { this->insert(table, build.payloads, row, index); });
      });
    };
    return {{slots_of(table_).size(), clear}, {run.host_column<T>("build", 0).size(), insert}};
  }

  void probe_morsel(const Run& run, RowRange morsel) {
    const WideRows<T> probe = this->side(run, "probe").slice(morsel.begin, morsel.size());
    look_up_rows(probe, {0, probe.rows}, {this->side(run, "build").payloads, probe.payloads},
                 JoinRule::for_probe_rows(this->kind()));
  }

 private:
  /// Calls `use(row)`, where `row(i)` gives a pair. The branch stays out of the loop over the rows.
  template <class Use>
  static void with_reader(const WideRows<T>& rows, Use use) {
    const auto* keys = reinterpret_cast<const T*>(rows.keys);
    const auto* handles = reinterpret_cast<const T*>(rows.handles);
    if (handles == nullptr) return use([=](u64 i) { return Pair<T>{keys[i], static_cast<T>(i)}; });
    use([=](u64 i) { return Pair<T>{keys[i], handles[i]}; });
  }

  void look_up_rows(const WideRows<T>& rows, RowRange range, const BothPayloads& payloads, JoinRule rule) {
    const JoinRound round{.hits = hits_.empty() ? nullptr : hits_.data()};
    with_reader(rows, [&](auto row) { this->look_up(table_, range, row, payloads, rule, round); });
  }

  template <class Visit>
  void for_each_morsel(u64 rows, const Visit& visit) const {
    constexpr u64 kMorselRows = 1 << 14;
#pragma omp parallel for num_threads(threads_) schedule(dynamic) if (rows > kMorselRows)
    for (u64 first = 0; first < rows; first += kMorselRows)
      visit(RowRange{first, std::min(rows, first + kMorselRows)});
  }

  int threads_;
  Table table_;
  std::span<u8> hits_;
};

}  // namespace opsweep
