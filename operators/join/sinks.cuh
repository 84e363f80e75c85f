// The two outputs of a join. The whole block calls `join` with each tile of probe rows, or `take` if it has
// found their partners already, and `finish` last.
#pragma once

#include "operators/common/pair_tile.cuh"
#include "operators/join/lists/write_lists.cuh"
#include "ptx/probe.cuh"
#include "ptx/sinks.cuh"

namespace opsweep {

/// Gives each live row its partner in a table that has one at most, and drops the others.
template <class Probes, class Table>
  requires Table::kOneMatch
__device__ auto find_partners(Probes& probes, const Table& table) {
  return Searches<Table, Probes::kRows, Probes::kRun, std::remove_cvref_t<decltype(probes.keys[0])>>(
             table, probes.keys)
      .advance(probes);
}

template <class T>
class SumSink {
 public:
  __device__ explicit SumSink(const JoinOutput<T>& output) : result_(output.totals.get()) {}

  template <class Probes, class Table>
  __device__ void join(Probes probes, const Table& table) {
    const auto partners = find_partners(probes, table);
    take(probes, partners);
  }

  template <class Probes, class Partners>
  __device__ void take(const Probes& probes, const Partners& partners) {
    probes.for_each_live([&](u32 i) { totals_ += product(partners[i], probes.payloads[i]); });
  }

  __device__ void finish() { add_block_totals(totals_, result_); }

 private:
  Totals* result_;
  Totals totals_;
};

template <class T>
class RowSink {
 public:
  __device__ explicit RowSink(const JoinOutput<T>& output) : output_(output) {}

  template <class Probes, class Table>
  __device__ void join(Probes probes, const Table& table) {
    if constexpr (Table::kOneMatch) {
      const auto partners = find_partners(probes, table);
      take(probes, partners);
    } else {
      join_chains(probes, table);
    }
  }

  template <class Probes>
  __device__ void take(const Probes& probes, const Values<T, Probes::kRows>& partners) {
    append(probes, &output_.totals->matches, output_.keys.size(), [&](u64 position, u32 i) {
      write_row(output_, position, probes.keys[i], partners[i], probes.payloads[i]);
    });
  }

  template <class Probes>
  __device__ void take(const Probes& probes, const Values<List<T>, Probes::kRows>& lists) {
    write_lists(output_, probes, lists);
  }

  __device__ void finish() {}

 private:
  /// Walks the chains twice, so that the block takes its room once however long they are.
  template <class Probes, class Table>
  __device__ void join_chains(const Probes& probes, const Table& table) {
    const auto with_warp = [](bool has_more) { return any_in_warp(has_more); };
    u32 rows = 0;
    for_each_match(probes, table, probes.keys, with_warp,
                   [&](const auto& matched, const auto& /*partners*/) { rows += matched.live_rows(); });
    rows = warp_sum(rows);
    u64 position = reserve_for_warp(rows, &output_.totals->matches);
    const u64 end = position + rows;
    if (rows == 0 || end > output_.keys.size()) return;
    const auto has_rows_left = [&](bool /*has_more*/) { return position != end; };
    for_each_match(probes, table, probes.keys, has_rows_left, [&](const auto& matched, const auto& partners) {
#pragma unroll
      for (u32 i = 0; i < Probes::kRows; ++i)
        position = write_lanes_rows(output_, position, matched.is_live(i), probes.pair(i), partners[i]);
    });
  }

  const JoinOutput<T>& output_;
};

}  // namespace opsweep
