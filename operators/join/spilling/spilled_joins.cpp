// The two first passes of a spilled join: spilling on the GPU, and host_partitioned on the CPU.
#include "operators/common/partitioner/cpu_partitioner.hpp"
#include "operators/join/spilling/spilled_join.hpp"
#include "operators/join/wide/variants.hpp"

namespace opsweep {
namespace {

/// One chunk is spilled while the next arrives, so the link works both ways at once.
template <class Table>
class GpuSpilledJoin final : public SpilledJoin<Table> {
  using T = typename Table::Key;
  using Side = typename SpilledJoin<Table>::Side;

 public:
  explicit GpuSpilledJoin(const JoinJob& job)
      : SpilledJoin<Table>(job, true),
        partitioner_(job.workspace,
                     plan_partitioning<T>(this->radix().bits, {.passes = 1},
                                          usable_limits(job.settings, job.workspace.gpu())),
                     this->radix(), PartitionLayout::dense, {},
                     Partitioner<T>::allocate_output(job.workspace, "scratch",
                                                     std::max(job.workspace.input("build").transfer_rows,
                                                              job.workspace.input("probe").transfer_rows),
                                                     PartitionLayout::dense)),
        state_(job.workspace.allocate_on_device<SpillPolicy::State>(1)),
        last_split_(job.workspace.allocate_on_device<SpillPolicy::Split>(1).data()),
        spill_blocks_(job.workspace.gpu().multiprocessors),
        split_(job.workspace.kernel<SplitArguments>("join_spill", "split")),
        spill_(job.workspace.kernel<SpillArguments<T>>("join_spill", entry_for<T>("spill"))) {
    this->take_remaining_memory(job);
  }

 private:
  void first_pass(Run& run, const Side& side) override {
    if (side.is_build()) fill(run.stream(), state_, 0);
    u64 first_row = 0;
    for_each_slice<T>(run, side.role, side.chunk_rows, [&](const ColumnRows<T>& rows) {
      take_chunk(run, side, first_row, rows);
      first_row += rows.rows;
      return true;
    });
  }

  void take_chunk(Run& run, const Side& side, u64 first_row, const ColumnRows<T>& rows) const {
    partitioner_.count(run.stream(), rows);
    partitioner_.scatter(run.stream(), rows);
    const PartitionedRows<T> chunk = partitioner_.output();
    const u64 index = first_row / side.chunk_rows;

    const auto directory = side.directory.for_gpu.subspan(index * chunk.offsets.size(), chunk.offsets.size());
    split_.launch(run.stream(), {1, kSegmentBlock},
                  {this->policy(), side.is_build(), first_row, chunk.offsets.data(), state_.data(),
                   last_split_, directory.data()});
    this->take(run, side, chunk.rows, {}, last_split_);
    // Only the GPU knows where the spilled rows start. The copy engine takes them from where they are
    // expected to, as kernels that write so much would stall the copies coming in. A kernel takes any before
    // that.
    const u64 expected = rows.rows * this->policy().kept_partitions / this->policy().partitions /
                         kChunkRowMultiple * kChunkRowMultiple;
    spill_.launch(run.stream(), {spill_blocks_, kSegmentBlock},
                  {chunk.rows, first_row, expected, last_split_, side.spill.for_gpu.data()});
    copy(run.stream(), side.spill.for_gpu.subspan(first_row + expected).data(),
         LaunchableSpan(chunk.rows, rows.rows).subspan(expected));
  }

  Partitioner<T> partitioner_;
  LaunchableSpan<SpillPolicy::State> state_;
  LaunchablePtr<SpillPolicy::Split> last_split_;
  u32 spill_blocks_;
  Kernel<SplitArguments> split_;
  Kernel<SpillArguments<T>> spill_;
};

/// The GPU joins one chunk's kept rows while the CPU partitions the next, so each row crosses the link once.
template <class Table>
class HostPartitionedJoin final : public SpilledJoin<Table> {
  using T = typename Table::Key;
  using Side = typename SpilledJoin<Table>::Side;

 public:
  explicit HostPartitionedJoin(const JoinJob& job)
      : SpilledJoin<Table>(job, false), partitioner_(job.workspace, this->radix()) {
    this->take_remaining_memory(job);
  }

 private:
  void first_pass(Run& run, const Side& side) override {
    if (side.is_build()) state_ = {};
    for (u64 index = 0; index < side.chunks; ++index) {
      const u64 first = index * side.chunk_rows;
      const u64 rows = std::min(side.chunk_rows, side.rows - first);
      const auto keys = run.host_column<T>(side.role, 0).subspan(first, rows);
      partitioner_.count(keys);
      partitioner_.scatter(keys, host_payloads<T>(run, side.role).subspan(first, rows),
                           &side.spill.for_cpu[first]);

      const std::span<const u64> offsets = partitioner_.offsets();
      const SpillPolicy::Split split = this->policy().split(side.is_build(), offsets.data(), state_);

      std::ranges::transform(offsets, &side.directory.for_cpu[index * offsets.size()],
                             [&](u64 offset) { return first + std::max(offset, split.first_spilled); });
      this->take(run, side, side.spill.for_gpu.subspan(first).data(), split.kept);
    }
  }

  CpuPartitioner<T> partitioner_;
  SpillPolicy::State state_;
};

}  // namespace

std::unique_ptr<Workload> make_spilling_join(const Job& job) {
  return is_wide(job.settings) ? make_wide_spilling_join(job) : make_with_hash_table<GpuSpilledJoin>(job);
}

std::unique_ptr<Workload> make_host_partitioned_join(const Job& job) {
  job.workspace.cpu_input("build");
  job.workspace.cpu_input("probe");
  return make_with_hash_table<HostPartitionedJoin>(job);
}

}  // namespace opsweep
