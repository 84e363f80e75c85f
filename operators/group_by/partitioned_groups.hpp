#pragma once

#include <bit>
#include <vector>

#include "harness/measure/run.hpp"
#include "operators/group_by/hash_tables.hpp"

namespace opsweep {

/// Partitions the rows until each partition's groups fit shared memory. The number of groups is not known
/// when memory is allocated, so there is a partitioner for one pass, and one for a group a row.
template <class T>
class PartitionedGroups {
  static constexpr auto kWithGaps = Partitioner<T>::Layout::with_gaps;

 public:
  explicit PartitionedGroups(const GroupJob& job) : tables_(job) {
    // With fewer partitions than this, a warp's rows contend for the same counters.
    constexpr u32 kLeastBits = 5;
    // A wider pass writes such short runs that it takes a quarter longer.
    constexpr u32 kMostQuickBits = 10;
    const GpuLimits gpu = usable_limits(job.settings, job.workspace.gpu());
    const PartitionKnobs knobs = partition_knobs(job.settings, "auto");
    const auto offer = [&](u32 bits) {
      const PartitionPlan plan = plan_partitioning<T>(bits, knobs, gpu);
      const auto midway = Partitioner<T>::allocate_midway(job.workspace, plan, job.rows(), kWithGaps);
      choices_.push_back(
          {bits, {job.workspace, "scratch", plan, Radix<T>::of_hash(bits), job.rows(), kWithGaps, midway}});
    };
    if (const auto bits = job.settings.optional_integer("radix_bits")) {
      offer(*bits);
      return;
    }
    const u32 widest = widest_pass<T>(knobs, gpu);
    const u32 enough = std::clamp<u32>(std::bit_width(job.rows() / tables_.comfortable_groups()), kLeastBits,
                                       knobs.passes.value_or(2) * widest);
    const u32 first = std::min({enough, widest, kMostQuickBits});
    offer(first);
    if (enough > first) offer(enough);
  }

  /// Whether the choice of partitioner stands even if there are several times as many groups.
  [[nodiscard]] bool is_safe_guess(u64 groups) const { return &choose(groups) == &choose(4 * groups); }

  void group(Run& run, const ColumnRows<T>& input, u64 groups, const GlobalGroupTable<T>& global) const {
    const Choice& choice = choose(groups);
    run.phase("partition");
    choice.partitioner.count(run.stream(), input);
    choice.partitioner.scatter(run.stream(), input);
    run.phase("group");
    const u64 in_partition = ceil_div(groups, u64{1} << choice.bits);
    // The global table gets the partitions that blocks share, and those that do not fit.
    const u64 merged = fits(choice, groups) ? std::min(groups, in_partition * tables_.most_blocks()) : groups;
    global.group(run.stream(), merged, [&](const GlobalGroups<T>& table) {
      tables_.add_rows(run.stream(), choice.partitioner.output(), input.rows, choice.bits, in_partition,
                       table, global.output());
    });
  }

 private:
  struct Choice {
    u32 bits;
    Partitioner<T> partitioner;
  };

  [[nodiscard]] bool fits(const Choice& choice, u64 groups) const {
    return groups >> choice.bits <= tables_.comfortable_groups();
  }
  [[nodiscard]] const Choice& choose(u64 groups) const {
    return fits(choices_.front(), groups) ? choices_.front() : choices_.back();
  }

  SharedGroupTables<PartitionedRows<T>> tables_;
  std::vector<Choice> choices_;
};

}  // namespace opsweep
