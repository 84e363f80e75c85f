#pragma once

#include <algorithm>

#include "operators/common/slices.hpp"
#include "operators/join/join_result.hpp"
#include "operators/join/table_memory.hpp"

namespace opsweep {

/// Launches the kernels that build and probe one table in global memory.
template <class Table, class Source = ColumnRows<typename Table::Key>>
class OneTable {
  using T = typename Table::Key;

 public:
  OneTable(const JoinJob& job, const GpuTable<Table>& table)
      : table_(table),
        is_full_(job.kind() == JoinKind::full),
        block_(job.settings.optional_integer("block").value_or(kHoldsRepeats<Table> ? kRepeatsBlock : 256)),
        grid_(job.settings.optional_integer("grid")),
        build_blocks_(blocks_for(job.workspace.gpu(), kSeveralWaves)),
        probe_blocks_(blocks_for(job.workspace.gpu(), probe_waves(job.workspace.gpu()))),
        build_(job.workspace.kernel<BuildArguments<Table, Source>>(
            module_for<Source>("global"), entry_for<T>(std::string("build_") + Table::kName))),
        probe_(job.workspace.kernel<ProbeArguments<Table, Source>>(module_for<Source>("global"),
                                                                   entry_for<T>(probe_name(job)))) {}

  /// Takes another table of the same kind.
  void use(const GpuTable<Table>& table) { table_ = table; }

  /// `for_each_part(insert)` is to call `insert(rows)` for all the build side. See BuildArguments for `keys`
  /// and `max_keys`.
  template <class ForEachPart>
  void build(const Stream& stream, ForEachPart for_each_part, LaunchablePtr<u64> keys = {},
             u64 max_keys = 0) const {
    table_.clear(stream);
    for_each_part([&](const Source& rows) {
      build_.launch(stream, shape_for(rows.rows, build_blocks_), {table_.view(), rows, keys, max_keys});
    });
    table_.finish_building(stream);
  }

  /// From the input, if that is pairs.
  void build(Run& run, LaunchablePtr<u64> keys = {}, u64 max_keys = 0) const {
    const auto for_each_part = [&](auto insert) {
      run.for_each_chunk("build", [&](const Chunk& chunk) { insert(rows_of<T>(chunk)); });
    };
    build(run.stream(), for_each_part, keys, max_keys);
  }

  void probe(const Stream& stream, const Source& rows, const OutputFor<Source>& output) const {
    probe_.launch(stream, shape_for(rows.rows / kProbeRowsPerThread<Table, Source>, probe_blocks_),
                  {table_.view(), rows, table_.with_hits(output)});
  }

  /// Follows the last probe of pairs.
  void finish(Run& run, const JoinOutput<T>& output) const {
    if (!is_full_) return;
    run.for_each_chunk("build", [&](const Chunk& chunk) {
      probe(run.stream(), rows_of<T>(chunk), output.for_build_rows());
    });
  }

 private:
  static constexpr double kSeveralWaves = 4;

  /// Skipping payloads is worth a wait for the table where each would cross the link.
  static std::string probe_name(const JoinJob& job) {
    const bool is_lazy = !kIsWide<Source> && job.workspace.input("probe").columns.back().is_read_over_link();
    return (is_lazy ? "lazy_" : "") + job.kernel_name(Table::kName);
  }

  /// A table about the size of the L2 is bound by that cache, and more probes in flight only evict each
  /// other's sectors. Any other does best with several full waves.
  [[nodiscard]] double probe_waves(const GpuLimits& gpu) const {
    const bool fills_l2 = table_.slot_bytes() > gpu.l2_bytes / 4 && table_.slot_bytes() < gpu.l2_bytes;
    return fills_l2 ? 0.75 : kSeveralWaves;
  }

  [[nodiscard]] u32 blocks_for(const GpuLimits& gpu, double waves) const {
    return gpu.multiprocessors *
           std::max(1U, static_cast<u32>(waves * gpu.threads_per_multiprocessor) / block_);
  }

  [[nodiscard]] LaunchShape shape_for(u64 threads, u32 max_blocks) const {
    return {static_cast<u32>(grid_.value_or(std::clamp<u64>(ceil_div<u64>(threads, block_), 1, max_blocks))),
            block_};
  }

  GpuTable<Table> table_;
  bool is_full_;
  u32 block_;
  std::optional<i64> grid_;
  u32 build_blocks_;
  u32 probe_blocks_;
  Kernel<BuildArguments<Table, Source>> build_;
  Kernel<ProbeArguments<Table, Source>> probe_;
};

}  // namespace opsweep
