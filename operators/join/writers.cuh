// The two outputs of a join. The whole block calls each of their functions.
#pragma once

#include "operators/common/pair_tile.cuh"
#include "operators/join/lists/write_lists.cuh"
#include "ptx/probe.cuh"
#include "ptx/sinks.cuh"

namespace opsweep {

template <class T>
class SumWriter {
 public:
  __device__ explicit SumWriter(const JoinOutput<T>& output) : result_(output.totals.get()) {}

  template <class Probes, class Partners>
  __device__ void take(const Probes& probes, const Partners& partners) {
    probes.for_each_live([&](u32 i) { totals_ += product(partners[i], probes.payloads[i]); });
  }

  template <class Probes>
  __device__ void take_lone(const Probes& probes, Missing missing) {
    totals_ +=
        totals_of(probes, [&](u32 i) { return missing == Missing::none ? i64{probes.payloads[i]} : 0; });
  }

  __device__ void finish() { add_block_totals(totals_, result_); }

 private:
  Totals* result_;
  Totals totals_;
};

/// What the writers of wide rows know of where partners' payloads are.
struct PartnerCopies {
  /// The distance from a build row to its copy in shared memory, if there is one.
  i64 to_copy = 0;
};

template <class T>
class WideSumWriter : public SumWriter<T>, public PartnerCopies {
 public:
  __device__ explicit WideSumWriter(const WideOutput<T>& output) : SumWriter<T>(output), output_(output) {}

  template <class Probes>
  __device__ void take(const Probes& probes, const Values<T, Probes::kRows>& partners) {
    SumWriter<T>::take(with_values(probes), first_payloads(probes, output_.build.source, partners, to_copy));
  }

  template <class Probes>
  __device__ void take(const Probes& probes, const Values<Totals, Probes::kRows>& partners) {
    SumWriter<T>::take(with_values(probes), partners);
  }

  template <class Probes>
  __device__ void take_lone(const Probes& probes, Missing missing) {
    if (missing != Missing::none) return SumWriter<T>::take_lone(probes, missing);
    SumWriter<T>::take_lone(with_values(probes), missing);
  }

 private:
  /// The rows with their first payloads in place of their handles.
  template <class Probes>
  __device__ PairTile<T, Probes::kRows, 1, i64> with_values(const Probes& probes) const {
    return {probes, probes.keys, first_payloads(probes, output_.probe.source, probes.payloads)};
  }

  const WideOutput<T>& output_;
};

template <class T, class Output = JoinOutput<T>>
class RowWriter {
 public:
  __device__ explicit RowWriter(const Output& output) : output_(output) {}

  template <class Probes>
  __device__ void take(const Probes& probes, const Values<T, Probes::kRows>& partners) {
    append_pairs(output_, probes, partners);
  }

  template <class Probes>
  __device__ void take(const Probes& probes, const Values<List<T>, Probes::kRows>& lists) {
    write_lists(output_, probes, lists);
  }

  /// Partners are folded only where no pairs are written.
  template <class Probes>
  __device__ void take(const Probes& /*probes*/, const Values<Totals, Probes::kRows>& /*partners*/) {}

  template <class Probes>
  __device__ void take_lone(const Probes& probes, Missing missing) {
    append_lone(output_, probes, missing);
  }

  __device__ void finish() {}

  /// Walks the chains twice, so that the block takes its room once however long they are.
  template <class Probes, class Table>
  __device__ void take_chains(const Probes& probes, const Table& table) {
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

 protected:
  const Output& output_;
};

template <class T>
struct WideRowWriter : RowWriter<T, WideOutput<T>>, PartnerCopies {
  using RowWriter<T, WideOutput<T>>::RowWriter;
  using RowWriter<T, WideOutput<T>>::take;

  template <class Probes>
  __device__ void take(const Probes& probes, const Values<T, Probes::kRows>& partners) {
    append_pairs(this->output_, probes, partners, to_copy);
  }
};

}  // namespace opsweep
