#pragma once

#include <array>

#include "operators/common/slices.hpp"
#include "operators/join/cpu/host_table.hpp"
#include "operators/join/join_result.hpp"

namespace opsweep {

/// What the CPU variants share: their output, and probing into it.
template <class T>
class CpuJoin : public JoinWorkload {
 public:
  explicit CpuJoin(const JoinJob& job)
      : JoinWorkload(job),
        kind_(job.kind()),
        totals_(job.workspace.allocate_on_host<Totals>(Role::output, 1)),
        keys_(job.workspace.allocate_on_host<T>(Role::output, job.output_room())),
        build_payloads_(
            job.workspace.allocate_on_host<T>(Role::output, has_pairs(kind_) ? job.output_room() : 0)),
        probe_payloads_(job.workspace.allocate_on_host<T>(Role::output, job.output_room())),
        missing_(
            job.workspace.allocate_on_host<Missing>(Role::output, is_outer(kind_) ? job.output_room() : 0)) {}

  [[nodiscard]] JoinSummary summarise() const final {
    if (!writes_rows()) return {totals_.front()};
    return summarise_rows(totals_.front().matches, keys_, build_payloads_, probe_payloads_, missing_);
  }

 protected:
  [[nodiscard]] JoinKind kind() const { return kind_; }
  void clear_output() { totals_.front() = {}; }

  /// Looks `row(i)` up for each i in `range`. Any number of threads may call it at once.
  template <class Table, class GetRow>
  void look_up(const Table& table, RowRange range, GetRow row, JoinRule rule, JoinRound round) {
    with_writer([&](auto& writer) {
      if (kind_ == JoinKind::inner) return look_up_each<true>(table, range, row, rule, round, writer);
      look_up_each<false>(table, range, row, rule, round, writer);
    });
  }

  /// Calls `use(writer)`, which may call `writer.add_pair` and `writer.add_lone`.
  template <class Use>
  void with_writer(Use use) {
    if (writes_rows()) {
      RowBuffer writer(*this);
      use(writer);
      writer.flush();
    } else {
      Sum writer;
      use(writer);
      accumulate(&totals_.front(), writer.totals);
    }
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
  struct Sum {
    Totals totals;

    template <class Partner>
    void add_pair(Pair<T> row, const Partner& partner) {
      totals += product(partner, row.payload);
    }
    void add_lone(Pair<T> row, Missing missing) {
      totals += product(missing == Missing::none ? 1 : 0, row.payload);
    }
  };

  /// Takes room in the output for many rows at once.
  class RowBuffer {
   public:
    explicit RowBuffer(CpuJoin& join) : join_(join) {}

    void add_pair(Pair<T> row, T partner) { add(row.key, partner, row.payload, Missing::none); }
    /// Partners are folded only where no pairs are written.
    void add_pair(Pair<T> /*row*/, const Totals& /*partners*/) {}
    void add_lone(Pair<T> row, Missing missing) {
      add(row.key, missing == Missing::probe ? row.payload : 0, missing == Missing::probe ? 0 : row.payload,
          missing);
    }

    void flush() {
      const u64 first = atomic_add(&join_.totals_.front().matches, rows_);
      const auto write = [&](const auto& values, auto column) {
        if (first + rows_ <= column.size()) std::copy_n(values.begin(), rows_, column.begin() + first);
      };
      write(keys_, join_.keys_);
      write(build_payloads_, join_.build_payloads_);
      write(probe_payloads_, join_.probe_payloads_);
      write(missing_, join_.missing_);
      rows_ = 0;
    }

   private:
    static constexpr u64 kRows = 1024;

    void add(T key, T build_payload, T probe_payload, Missing missing) {
      keys_[rows_] = key;
      build_payloads_[rows_] = build_payload;
      probe_payloads_[rows_] = probe_payload;
      missing_[rows_] = missing;
      if (++rows_ == kRows) flush();
    }

    CpuJoin& join_;
    u64 rows_ = 0;
    std::array<T, kRows> keys_;
    std::array<T, kRows> build_payloads_;
    std::array<T, kRows> probe_payloads_;
    std::array<Missing, kRows> missing_;
  };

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
  std::span<Totals> totals_;
  std::span<T> keys_;
  std::span<T> build_payloads_;
  std::span<T> probe_payloads_;
  std::span<Missing> missing_;
};

}  // namespace opsweep
