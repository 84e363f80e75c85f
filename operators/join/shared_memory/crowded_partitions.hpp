#pragma once

#include "harness/measure/run.hpp"
#include "operators/common/mailbox/mailbox.hpp"
#include "operators/join/shared_memory/shared_plan.hpp"
#include "operators/join/table_memory.hpp"

namespace opsweep {

/// The partitions of a radix join that repeated build keys have made too large for one block, or given long
/// chains. The whole GPU joins them, through a table in global memory.
template <class Table, class Source>
class CrowdedPartitions {
  using T = typename Table::Key;

 public:
  /// Without the memory for that table, they stay with their blocks.
  static bool have_room(const JoinJob& job, u32 bits, u64 other_bytes) {
    constexpr u64 kCounterBytes = 64;
    const u64 counters = (kCounterBytes << bits) + kCounterBytes + other_bytes;
    return kHoldsRepeats<Table> && job.build_rows() <= ListTable<T>::kMaxRows &&
           counters + hash_table_bytes<Table>(job, max_slots(job, bits), job.build_rows()) <=
               job.workspace.device_bytes_left();
  }

  CrowdedPartitions(const JoinJob& job, const SharedJoinPlan& plan)
      : plan_(plan),
        regions_(job.workspace.allocate_on_device<RowRange>(u64{1} << plan.table.partition_bits)),
        other_ranges_(job.workspace.allocate_on_device<RowRange>(regions_.size())),
        counts_(job.workspace.allocate_on_device<CrowdedCounts>(1)),
        found_(job.workspace, 1),
        table_(job, "scratch", max_slots(job, plan.table.partition_bits), job.build_rows()),
        find_(job.workspace.kernel<FindCrowdedArguments<Source>>(module_for<Source>("crowded"),
                                                                 entry_for<T>("find"))),
        build_(job.workspace.kernel<CrowdedArguments<Table, Source>>(
            module_for<Source>("crowded"), entry_for<T>(std::string("build_") + Table::kName))),
        probe_(job.workspace.kernel<CrowdedArguments<Table, Source>>(
            module_for<Source>("crowded"), entry_for<T>(job.kernel_name(Table::kName)))) {}

  [[nodiscard]] const GpuTable<Table>& table() const { return table_; }

  void find(const Stream& stream, const Source& build) const {
    // A folded table takes a key's repeats without filling up.
    const u64 max_rows = plan_.rows_per_round * (kHoldsLists<Table> ? 2 : 4);
    const LaunchShape shape{std::min<u32>(regions_.size(), 2 * plan_.shape.grid),
                            kHoldsLists<Table> ? kMaxSharedJoinThreads : 32,
                            u32{sizeof(u32)} << plan_.table.bucket_bits};
    fill(stream, counts_, 0);
    find_.launch(stream, shape,
                 {build, plan_.table, max_rows, regions_.data(), other_ranges_.data(), counts_.data()});
    found_.post(stream, counts_);
  }

  /// The build side with its crowded partitions empty.
  [[nodiscard]] Source others(Source build) const {
    build.ranges = other_ranges_;
    return build;
  }

  /// Waits for `find`.
  void build(Run& run, const Source& build, u64 rows) {
    const CrowdedCounts found = found_.wait().front();
    run.details["crowded_partitions"] = std::to_string(found.partitions);
    has_any_ = found.partitions != 0;
    if (!has_any_) return;
    table_.shrunk_to(found.slots).clear(run.stream());
    launch(build_, run.stream(), build, rows, {});
    table_.finish_building(run.stream());
  }

  /// Says whether there was any to probe.
  bool probe(const Stream& stream, const Source& probe, u64 rows, const OutputFor<Source>& output) const {
    if (has_any_) launch(probe_, stream, probe, rows, output);
    return has_any_;
  }

 private:
  static u64 max_slots(const JoinJob& job, u32 bits) {
    return region_slots(job.build_rows()) + (region_slots(0) << bits);
  }

  /// Short shares spread any partition over many blocks, and keep the regions in use within the cache.
  void launch(const Kernel<CrowdedArguments<Table, Source>>& kernel, const Stream& stream,
              const Source& source, u64 rows, const OutputFor<Source>& output) const {
    constexpr u64 kShareRows = 4096;
    kernel.launch(stream, {static_cast<u32>(rows / kShareRows + 1), kCrowdedThreads},
                  {table_.view(), regions_.data(), source, table_.with_hits(output)});
  }

  SharedJoinPlan plan_;
  LaunchableSpan<RowRange> regions_;
  LaunchableSpan<RowRange> other_ranges_;
  LaunchableSpan<CrowdedCounts> counts_;
  Mailbox<CrowdedCounts> found_;
  GpuTable<Table> table_;
  Kernel<FindCrowdedArguments<Source>> find_;
  Kernel<CrowdedArguments<Table, Source>> build_;
  Kernel<CrowdedArguments<Table, Source>> probe_;
  bool has_any_ = false;
};

}  // namespace opsweep
