// The two outputs of a join. The whole block calls `join` with each tile of probe rows, and `finish` last.
#pragma once

#include "operators/common/pair_tile.cuh"
#include "operators/join/arguments.hpp"
#include "ptx/probe.cuh"
#include "ptx/sinks.cuh"

namespace opsweep {

template <class T>
class SumSink {
 public:
  __device__ explicit SumSink(const JoinOutput<T>& output) : result_(output.totals.get()) {}

  template <class Table, u32 kRows, u32 kRun>
  __device__ void join(const PairTile<T, kRows, kRun>& probes, const Table& table) {
    const auto alone = [](bool has_more) { return has_more; };
    for_each_match(
        probes, table, probes.keys, alone, [&](const Tile<kRows, kRun>& matched, const auto& partners) {
          matched.for_each_live([&](u32 i) { totals_ += product(partners[i], probes.payloads[i]); });
        });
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

  template <class Table, u32 kRows, u32 kRun>
  __device__ void join(const PairTile<T, kRows, kRun>& probes, const Table& table) {
    const auto with_block = [](bool has_more) { return __syncthreads_or(has_more) != 0; };
    for_each_match(probes, table, probes.keys, with_block,
                   [&](const Tile<kRows, kRun>& matched, const auto& partners) {
                     append(matched, &output_.totals->matches, output_.keys.size(), [&](u64 position, u32 i) {
                       output_.keys[position] = probes.keys[i];
                       output_.build_payloads[position] = partners[i];
                       output_.probe_payloads[position] = probes.payloads[i];
                     });
                   });
  }

  __device__ void finish() {}

 private:
  const JoinOutput<T>& output_;
};

}  // namespace opsweep
