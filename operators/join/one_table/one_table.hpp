#pragma once

#include <algorithm>

#include "operators/common/partitioner/partitioner.hpp"
#include "operators/join/join_result.hpp"
#include "operators/join/table_memory.hpp"

namespace opsweep {

/// A join on the GPU through one table in global memory.
template <class Table>
class OneTableJoin final : public GpuJoin<typename Table::Key> {
  using T = typename Table::Key;

 public:
  /// The table comes after the output, so that a hybrid one can take all the GPU memory that is left.
  explicit OneTableJoin(const JoinJob& job)
      : GpuJoin<T>(job),
        memory_(allocate(job)),
        block_(job.settings.optional_integer("block").value_or(256)),
        grid_(job.settings.optional_integer("grid")),
        build_blocks_(blocks_for(job.workspace.gpu(), kSeveralWaves)),
        probe_blocks_(blocks_for(job.workspace.gpu(), probe_waves(job.workspace.gpu()))),
        build_(job.workspace.kernel<BuildArguments<Table>>(
            "join_global", entry_for<T>(std::string("build_") + Table::kName))),
        probe_(job.workspace.kernel<ProbeArguments<Table>>(
            "join_global", entry_for<T>(job.output_name() + "_" + Table::kName))) {}

  void run(Run& run) override {
    run.phase("build");
    build(run);
    run.phase("probe");
    run.for_each_chunk("probe", [&](const Chunk& chunk) { probe(run, chunk); });
  }

  void build(Run& run) const {
    this->clear_output(run);
    fill(run.stream(), memory_.to_clear, 0);
    run.for_each_chunk("build", [&](const Chunk& chunk) {
      build_.launch(run.stream(), shape_for(chunk.rows, build_blocks_),
                    {memory_.table, rows_of<T>(chunk), chunk.first_row});
    });
  }

  void probe(Run& run, const Chunk& chunk) const {
    probe_.launch(run.stream(), shape_for(chunk.rows / kProbeRowsPerThread<T>, probe_blocks_),
                  {memory_.table, rows_of<T>(chunk), this->output()});
  }

 private:
  static constexpr double kSeveralWaves = 4;

  static GpuTable<Table> allocate(const JoinJob& job) {
    const u64 rows = job.build_rows();
    if constexpr (std::is_same_v<Table, PerfectTable<T>>) {
      return {{{address_of(job.workspace.allocate<T>("table", rows)), rows,
                static_cast<T>(job.build_keys().min)}},
              {}};
    } else {
      return allocate_hash_table<Table>(job.workspace, noted_slots<Table>(job), rows);
    }
  }

  /// A table about the size of the L2 is bound by that cache, and more probes in flight only evict each
  /// other's sectors. Any other does best with several full waves.
  [[nodiscard]] double probe_waves(const GpuLimits& gpu) const {
    const bool fills_l2 =
        memory_.to_clear.size() > gpu.l2_bytes / 4 && memory_.to_clear.size() < gpu.l2_bytes;
    return fills_l2 ? 0.625 : kSeveralWaves;
  }

  [[nodiscard]] u32 blocks_for(const GpuLimits& gpu, double waves) const {
    return gpu.multiprocessors *
           std::max(1U, static_cast<u32>(waves * gpu.threads_per_multiprocessor) / block_);
  }

  [[nodiscard]] LaunchShape shape_for(u64 threads, u32 max_blocks) const {
    return {static_cast<u32>(grid_.value_or(std::clamp<u64>(ceil_div<u64>(threads, block_), 1, max_blocks))),
            block_};
  }

  GpuTable<Table> memory_;
  u32 block_;
  std::optional<i64> grid_;
  u32 build_blocks_;
  u32 probe_blocks_;
  Kernel<BuildArguments<Table>> build_;
  Kernel<ProbeArguments<Table>> probe_;
};

}  // namespace opsweep
