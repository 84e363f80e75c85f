#pragma once

#include "operators/join/cpu/host_table.hpp"
#include "operators/join/cpu/writers.hpp"
#include "operators/join/join_result.hpp"

namespace opsweep {

/// What the CPU variants share: their input and output, and probing into that. They gather the payloads of
/// wide rows.
template <class T>
class CpuJoin : public JoinWorkload {
 public:
  explicit CpuJoin(const JoinJob& job)
      : JoinWorkload(job),
        kind_(job.kind()),
        is_wide_(job.is_wide()),
        payload_bytes_(job.settings.count("payload_bytes")),
        totals_(job.workspace.allocate_on_host<Totals>(Role::output, 1)),
        columns_(job,
                 [&](u64 bytes) { return job.workspace.allocate_on_host<std::byte>(Role::output, bytes); }) {
    job.check_handles("build", job.build_rows());
  }

  [[nodiscard]] JoinSummary summarise() const final {
    return writes_rows() ? columns_.summarise(totals_.front().matches) : JoinSummary{totals_.front()};
  }

 protected:
  [[nodiscard]] JoinKind kind() const { return kind_; }
  void clear_output() { totals_.front() = {}; }

  [[nodiscard]] WideRows<T> side(const Run& run, const std::string& role) const {
    const auto address = [&](u32 column) { return run.host_column<std::byte>(role, column).data(); };
    const auto rows = WideRows<T>::in_columns(run.host_column<T>(role, 0).size(), run.column_count(role),
                                              payload_bytes_, address);
    return rows.carrying_payload();
  }

  /// Says whether the key is new.
  template <class Table>
  static bool insert(const Table& table, const Payloads& payloads, Pair<T> row, u64 number) {
    if constexpr (std::is_same_v<typename Table::Value, Totals>) {
      return table.insert(row.key, payloads.first(row.payload), number);
    } else {
      return table.insert(row.key, row.payload, number);
    }
  }

  /// Looks `row(i)` up for each i in `range`. Any number of threads may call it at once.
  template <class Table, class GetRow>
  void look_up(const Table& table, RowRange range, GetRow row, const BothPayloads& payloads, JoinRule rule,
               JoinRound round) {
    with_writer(payloads, [&](auto& writer) {
      if (kind_ == JoinKind::inner) return look_up_each<true>(table, range, row, rule, round, writer);
      look_up_each<false>(table, range, row, rule, round, writer);
    });
  }

  /// Calls `use(writer)`, which may call `writer.add_pair` and `writer.add_lone`.
  template <class Use>
  void with_writer(const BothPayloads& payloads, Use use) {
    const auto use_and_finish = [&](auto&& writer) {
      use(writer);
      writer.finish();
    };
    if (writes_rows()) return use_and_finish(CpuRowWriter<T>(totals_.front(), payloads, columns_));
    if (is_wide_) return use_and_finish(CpuSumWriter<T, true>(totals_.front(), payloads));
    use_and_finish(CpuSumWriter<T, false>(totals_.front(), payloads));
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
  template <bool kIsInner, class Table, class GetRow, class Writer>
  static void look_up_each(const Table table, RowRange range, GetRow row, JoinRule rule, JoinRound round,
                           Writer& writer) {
    for_each_row(table, range, row, [&](Pair<T> probe, u64 index) {
      auto cursor = table.start(probe.key);
      bool is_matched = false;
      for (typename Table::Value partner{}; table.next(probe.key, cursor, partner);) {
        is_matched = true;
        if (!kIsInner && !rule.writes_pairs) break;
        writer.add_pair(probe, partner);
        if (Table::kOneMatch) break;
      }
      if constexpr (!kIsInner) {
        if (is_matched && round.hits != nullptr)
          is_matched = round.counts_as_matched(rule, table.place_of(probe.key));
        if (round.lone_rows(rule, 1, is_matched ? 1 : 0, [&](auto visit) { visit(0, index); }) != 0)
          writer.add_lone(probe, rule.missing);
      }
    });
  }

  JoinKind kind_;
  bool is_wide_;
  u32 payload_bytes_;
  std::span<Totals> totals_;
  JoinColumns<std::span<std::byte>> columns_;
};

}  // namespace opsweep
