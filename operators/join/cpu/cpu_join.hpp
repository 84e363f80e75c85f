#pragma once

#include <array>

#include "operators/join/cpu/host_table.hpp"
#include "operators/join/join_result.hpp"

namespace opsweep {

/// What the CPU variants share: their output, and probing into it.
template <class T>
class CpuJoin : public JoinWorkload {
 public:
  explicit CpuJoin(const JoinJob& job)
      : JoinWorkload(job), totals_(job.workspace.allocate_on_host<Totals>(Role::output, 1)) {
    for (auto& column : columns_) column = job.workspace.allocate_on_host<T>(Role::output, job.output_room());
  }

  [[nodiscard]] JoinSummary summarise() const final {
    if (!writes_rows()) return {totals_.front()};
    return summarise_rows(totals_.front().matches, columns_[0], columns_[1], columns_[2]);
  }

 protected:
  void clear_output() { totals_.front() = {}; }

  /// Probes with `row(i)` for each i in `range`. Any number of threads may call it at once.
  template <class Table, class GetRow>
  void probe(const Table& table, RowRange range, GetRow row) {
    if constexpr (std::is_same_v<typename Table::Value, T>) {
      if (writes_rows()) return probe_for_rows(table, range, row);
    }
    Totals totals;
    for_each_match(table, range, row,
                   [&](Pair<T> probe, const auto& match) { totals += product(match, probe.payload); });
    accumulate(&totals_.front(), totals);
  }

  /// Asks for the slots of the rows a little ahead, so that their cache misses overlap.
  template <class Table, class GetRow, class Visit>
  static void for_each_row(const Table& table, RowRange range, GetRow row, Visit visit) {
    constexpr u64 kLookahead = 24;
    for (u64 i = range.begin; i < range.end; ++i) {
      const auto& hashed = hashed_part(table);
      __builtin_prefetch(&hashed.slots[hashed.home(row(std::min(i + kLookahead, range.end - 1)).key)]);
      visit(row(i), i);
    }
  }

 private:
  template <class Table, class GetRow, class Visit>
  static void for_each_match(const Table table, RowRange range, GetRow row, Visit visit) {
    for_each_row(table, range, row, [&](Pair<T> probe, u64 /*index*/) {
      auto cursor = table.start(probe.key);
      for (typename Table::Value match{}; table.next(probe.key, cursor, match);) {
        visit(probe, match);
        if (Table::kOneMatch) break;
      }
    });
  }

  template <class Table, class GetRow>
  void probe_for_rows(const Table& table, RowRange range, GetRow row) {
    constexpr u64 kBufferRows = 1024;
    std::array<std::array<T, kBufferRows>, 3> buffer;
    u64 buffered = 0;
    const auto flush = [&] {
      const u64 first = atomic_add(&totals_.front().matches, buffered);
      for (std::size_t i = 0; i < columns_.size() && first + buffered <= columns_[i].size(); ++i) {
        std::copy_n(buffer[i].begin(), buffered, columns_[i].begin() + first);
      }
      buffered = 0;
    };
    for_each_match(table, range, row, [&](Pair<T> probe, T build_payload) {
      buffer[0][buffered] = probe.key;
      buffer[1][buffered] = build_payload;
      buffer[2][buffered] = probe.payload;
      if (++buffered == kBufferRows) flush();
    });
    flush();
  }

  std::span<Totals> totals_;
  std::array<std::span<T>, 3> columns_;
};

}  // namespace opsweep
