// A join of wide rows that do not fit GPU memory. Both sides are partitioned, payloads and all, into pinned
// memory. Each round then brings back as many build rows as fit, and streams their partitions' probe rows
// past them.
#include "operators/join/one_table/one_table.hpp"
#include "operators/join/spilling/spill_rounds.hpp"
#include "operators/join/spilling/spill_sizes.hpp"
#include "operators/join/wide/variants.hpp"
#include "operators/join/wide/wide_partitioner.hpp"

namespace opsweep {
namespace {

struct SpilledSide {
  /// A slice, which is partitioned at once, has at most `slice_bytes`.
  SpilledSide(const JoinJob& job, const std::string& name, u32 partitions, u64 slice_bytes)
      : role(name),
        spill_name(name + " spill"),
        format(whole_row_format(job, name)),
        slice_rows(std::clamp<u64>(job.workspace.input(name).transfer_rows, 1,
                                   std::max(slice_bytes / format.bytes() / kPageRows, u64{1}) * kPageRows)),
        spill(job.workspace
                  .allocate_fetchable_spill<std::byte>(spill_name, job.input(name).rows(), slice_rows,
                                                       format.bytes())
                  .for_gpu),
        directory(job.workspace.allocate_spill<u64>(slices(job.workspace.input(name)) * (partitions + 1))) {}

  [[nodiscard]] u64 slices(const FeedShape& input) const {
    return input.chunks() * ceil_div(input.chunk_rows, slice_rows);
  }

  std::string role;
  std::string spill_name;
  RowFormat format;
  u64 slice_rows;
  LaunchableSpan<std::byte> spill;
  Workspace::Spill<u64> directory;
};

template <class Table>
class WideSpillingJoin final : public GpuJoin<typename Table::Key, WideOutput<typename Table::Key>> {
  using T = typename Table::Key;

 public:
  explicit WideSpillingJoin(const JoinJob& job)
      : GpuJoin<T, WideOutput<T>>(job),
        kind_(job.kind()),
        seen_(job.workspace.allocate_spill<u8>(kind_ != JoinKind::inner ? job.probe_rows() : 0).for_gpu),
        radix_(spill_radix<T>(job.build_rows(),
                              spill_capacity<Table>(job, whole_row_format(job, "build").bytes()))),
        // Both sides' slices and the buffers that they come back to take at most a quarter of the memory.
        slice_bytes_(job.workspace.device_bytes_left() / 24),
        build_side_(job, "build", radix_.partitions(), slice_bytes_),
        probe_side_(job, "probe", radix_.partitions(), slice_bytes_),
        build_(partitioner_for(job, build_side_)),
        probe_(partitioner_for(job, probe_side_)),
        capacity_(std::min({std::max<u64>(job.build_rows(), 1),
                            spill_capacity<Table>(job, build_side_.format.bytes()), ListTable<T>::kMaxRows})),
        resident_(job.workspace.allocate<std::byte>("table", capacity_ * build_side_.format.bytes())),
        table_(job, {job, "table", spill_table_size(capacity_), capacity_}) {
    job.workspace.note("radix_bits", radix_.bits);
  }

  void run(Run& run) override {
    run.phase("partition");
    this->clear_output(run);
    const u64 build_slices = spill(run, build_side_, build_);
    const u64 probe_slices = spill(run, probe_side_, probe_);
    run.phase("join");
    run.stream().synchronize();
    const auto rounds = plan_spill_rounds(directory_of(build_side_, build_slices),
                                          directory_of(probe_side_, probe_slices), capacity_, kind_);
    for (const SpillRound& round : rounds) join(run, round);
    run.details["spill_rounds"] = std::to_string(rounds.size());
  }

 private:
  WidePartitioner<T> partitioner_for(const JoinJob& job, const SpilledSide& side) const {
    const PartitionPlan plan =
        plan_wide_partitioning(radix_.bits, {}, usable_limits(job.settings, job.workspace.gpu()));
    return {job.workspace, plan, radix_, PartitionLayout::dense, side.slice_rows, side.format.bytes()};
  }

  /// Gives the number of slices. Each one's part of the directory counts from its own first row.
  static u64 spill(Run& run, const SpilledSide& side, const WidePartitioner<T>& partitioner) {
    u64 slices = 0;
    u64 spilled_bytes = 0;
    for_each_wide_slice<T>(run, side.role, side.slice_rows, [&](const WideRows<T>& columns) {
      const LaunchableSpan<const u64> offsets =
          partitioner.partition(run.stream(), columns, side.format).offsets;
      const auto bytes = partitioner.output().subspan(0, columns.rows * side.format.bytes());
      copy(run.stream(), side.spill.subspan(spilled_bytes).data(), bytes);
      copy(run.stream(), side.directory.for_gpu.subspan(slices++ * offsets.size()).data(), offsets);
      spilled_bytes += bytes.size();
    });
    return slices;
  }

  /// Has it count from the spill's first row.
  [[nodiscard]] SpillDirectory directory_of(const SpilledSide& side, u64 slices) const {
    const u64 entries = radix_.partitions() + 1;
    const std::span<u64> positions = side.directory.for_cpu.first(slices * entries);
    for (u64 i = entries; i < positions.size(); ++i) positions[i] += positions[i / entries * entries - 1];
    return {positions, radix_.partitions()};
  }

  void join(Run& run, const SpillRound& round) const {
    const u64 row_bytes = build_side_.format.bytes();
    u64 rows = 0;
    run.fetch(build_side_.spill_name, round.build, [&](const Chunk& piece) {
      copy(run.stream(), resident_.subspan(rows * row_bytes).data(),
           {piece.columns.front().data, piece.rows * row_bytes});
      rows += piece.rows;
    });
    const WideRows<T> build = build_side_.format.rows_at<T>(address_of(resident_), rows);
    table_.build(run.stream(), [&](auto insert) { insert(build); });

    WideOutput<T> output = this->output_for_scrambled_keys();
    output.build.source = build.payloads;
    output.round = {round.is_first, round.is_last, address_of(seen_)};
    run.fetch(probe_side_.spill_name, round.probe, [&](const Chunk& piece) {
      const WideRows<T> probe = probe_side_.format.rows_at<T>(
          static_cast<const std::byte*>(piece.columns.front().data.address()), piece.rows);
      output.probe.source = probe.payloads;
      table_.probe(run.stream(), probe, output);
      this->write_long_lists(run.stream(), output);
      if (!seen_.empty()) output.round.seen += piece.rows;
    });
    if (kind_ == JoinKind::full) table_.probe(run.stream(), build, output.for_build_rows());
  }

  JoinKind kind_;
  LaunchableSpan<u8> seen_;
  Radix<T> radix_;
  u64 slice_bytes_;
  SpilledSide build_side_;
  SpilledSide probe_side_;
  WidePartitioner<T> build_;
  WidePartitioner<T> probe_;
  u64 capacity_;
  LaunchableSpan<std::byte> resident_;  ///< The build rows of a round.
  OneTable<Table, WideRows<T>> table_;
};

}  // namespace

std::unique_ptr<Workload> make_wide_spilling_join(const Job& job) {
  return make_with_hash_table<WideSpillingJoin>(job);
}

}  // namespace opsweep
