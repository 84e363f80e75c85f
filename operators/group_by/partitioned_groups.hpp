#pragma once

#include <bit>
#include <vector>

#include "harness/measure/run.hpp"
#include "operators/common/cardinality/cardinality.hpp"
#include "operators/common/machine_costs.hpp"
#include "operators/group_by/hash_tables.hpp"

namespace opsweep {

/// Partitions the rows until each partition's groups fit shared memory. The number of groups is not known
/// when memory is allocated, so there are partitioners of several widths, which share their buffers.
template <class T>
class PartitionedGroups {
  static constexpr auto kWithGaps = PartitionLayout::with_gaps;
  /// By how much a guess from a sample may be too low. Tables that are so much emptier are quicker too.
  static constexpr u64 kMargin = 4;

 public:
  explicit PartitionedGroups(const Job& job) : tables_(job) {
    const GpuLimits gpu = usable_limits(job.settings, job.workspace.gpu());
    const PartitionKnobs knobs = partition_knobs(job.settings, "auto");
    const std::vector<u32> widths = widths_for(job, widest_pass<T>(knobs, gpu), knobs.passes.value_or(2));
    const auto intermediate = Partitioner<T>::allocate_intermediate(
        job.workspace, plan_partitioning<T>(widths.back(), knobs, gpu), job.input().rows(), kWithGaps);
    const auto output =
        Partitioner<T>::allocate_output(job.workspace, "scratch", job.input().rows(), kWithGaps);
    for (const u32 bits : widths) {
      const PartitionPlan plan = plan_partitioning<T>(bits, knobs, gpu);
      choices_.push_back({bits,
                          plan.passes.size(),
                          plan.cost(),
                          {job.workspace, plan, Radix<T>::of_hash(bits), kWithGaps, intermediate, output}});
    }
  }

  /// Whether the partitions would fit even if there were several times as many groups.
  [[nodiscard]] bool is_safe_guess(u64 groups) const {
    return &choose(groups) == &first_that_fits(kMargin * groups);
  }

  [[nodiscard]] double ns_per_row(u64 groups, const MachineCosts& machine) const {
    return (1.7 + 2.3 * choose(groups).pass_cost) * sizeof(Pair<T>) * machine.partitioning_per_byte;
  }

  void group(Run& run, const ColumnRows<T>& input, u64 guess, const CardinalityEstimator<T>& estimator,
             const GlobalGroupTable<T>& global) const {
    const Choice& choice = choose(guess);
    run.details["radix_bits"] = std::to_string(choice.bits);
    run.phase("partition");
    choice.partitioner.count(run.stream(), input);
    choice.partitioner.scatter(run.stream(), input);
    run.phase("group");
    const PartitionedRows<T> partitions = choice.partitioner.output();
    const u64 in_partition = estimator.sketch_one(run.stream(), partitions);
    const u64 groups = in_partition << choice.bits;
    // The global table gets the partitions that blocks share, and those that do not fit.
    const u64 merged = fits(choice, groups) ? std::min(groups, in_partition * tables_.max_blocks()) : groups;
    global.group(run, merged, [&](const GlobalGroups<T>& table) {
      tables_.add_rows(run.stream(), partitions, input.rows, choice.bits, in_partition, table,
                       global.output());
    });
  }

 private:
  struct Choice {
    u32 bits;
    std::size_t passes;
    double pass_cost;
    Partitioner<T> partitioner;
  };

  /// Rising, up to enough for a group a row.
  [[nodiscard]] std::vector<u32> widths_for(const Job& job, u32 widest, u32 max_passes) const {
    if (const auto bits = job.settings.optional_integer("radix_bits")) return {static_cast<u32>(*bits)};
    // With fewer partitions than this, a warp's rows contend for the same counters.
    constexpr u32 kMinBits = 5;
    // A pass of up to 9 bits runs at full speed. Past 10 its runs are so short that it takes a quarter
    // longer.
    const u32 one_pass = std::min(widest, 10U);
    const u32 enough = std::clamp<u32>(std::bit_width(job.input().rows() / tables_.comfortable_groups()),
                                       kMinBits, max_passes * widest);
    std::vector<u32> widths;
    for (const u32 bits : {one_pass - 1, one_pass, one_pass + 3}) {
      if (bits < enough) widths.push_back(bits);
    }
    widths.push_back(enough);
    return widths;
  }

  [[nodiscard]] bool fits(const Choice& choice, u64 groups) const {
    return groups >> choice.bits <= tables_.comfortable_groups();
  }
  [[nodiscard]] const Choice& first_that_fits(u64 groups) const {
    return *std::find_if(choices_.begin(), choices_.end() - 1,
                         [&](const Choice& choice) { return fits(choice, groups); });
  }
  /// As much of the margin as costs no further pass.
  [[nodiscard]] const Choice& choose(u64 groups) const {
    const Choice* choice = &first_that_fits(kMargin * groups);
    while (choice->passes > first_that_fits(groups).passes) --choice;
    return *choice;
  }

  SharedGroupTables<PartitionedRows<T>> tables_;
  std::vector<Choice> choices_;
};

}  // namespace opsweep
