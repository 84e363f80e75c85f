#pragma once

#include <cmath>

#include "operators/common/mailbox/watched_items.hpp"
#include "operators/common/partitioner/partitioner.hpp"
#include "operators/sort/bucket_plan.hpp"
#include "operators/sort/sort_costs.hpp"

namespace opsweep {

/// Estimates how unevenly the keys would fill the buckets of a plan. A small sort can spare it only
/// microseconds, so there it is a single launch, which writes straight to the host.
template <class T, class P>
class Survey {
 public:
  Survey(const Job& job, const BucketPlan<T, P>& plan)
      : plan_(plan),
        samples_(samples_for(job.input().rows(), plan)),
        blocks_(std::clamp<u64>(samples_ / kSurveyThreads, 1, job.workspace.gpu().multiprocessors)),
        tables_(job.workspace.allocate_on_device<u64>(bytes(job.input().rows(), plan) / sizeof(u64))),
        found_(job.workspace, blocks_),
        survey_(job.workspace.kernel<SurveyArguments<T>>("sort_survey", entry_for<T>("survey"))) {}

  static u64 bytes(u64 rows, const BucketPlan<T, P>& plan) {
    return (plan.radix().partitions() + 4 * samples_for(rows, plan)) * sizeof(u64);
  }

  /// The partitioner must have counted the keys.
  [[nodiscard]] Unevenness take(const Stream& stream, LaunchableSpan<const T> keys,
                                const Partitioner<T, P>& partitioner) const {
    const u32 stride = partitioner.sample_stride(keys.size());
    const LaunchShape usual = plan_.usual_shape();
    Radix<T> cells = plan_.radix();
    cells.bits = std::min<u32>(32, cells.bits + std::bit_width(usual.block * kCellsPerThread) - 1);
    const u64 full_count = plan_.rows_of(usual) / stride;
    // A count is large only if chance cannot explain it.
    const u64 usual_count = full_count + 4 * static_cast<u64>(std::sqrt(full_count));
    if (blocks_ > 1) fill(stream, tables_, 0);
    survey_.launch(
        stream, {blocks_, kSurveyThreads},
        {keys.data(), keys.size() / samples_, samples_, plan_.radix(), cells, partitioner.histogram(),
         usual_count, plan_.max_rows() / stride, tables_, found_.expect()});

    const double rows = keys.size();
    const double samples = samples_;
    // On average, half of the sample comes before a row.
    const double rows_per_meeting = rows / (samples / 2) / samples;
    Unevenness all;
    u64 largest = 0;
    for (const Surveyed& found : found_.wait(stream)) {
      largest = std::max(largest, u64{found.largest_count} * stride);
      all.in_large_buckets += found.in_large_counts / rows * stride;
      all.strays += found.strays / samples;
      all.copies += found.repeats * rows_per_meeting;
      all.others_in_cell += found.in_mixed_cells * rows_per_meeting;
    }
    all.slowest_bucket_rows = std::min<u64>(largest, plan_.max_rows());
    all.surely_fits_usual_blocks = stride == 1 && largest <= plan_.rows_of(usual);
    return all;
  }

 private:
  /// Any oversize bucket should get several.
  static u64 samples_for(u64 rows, const BucketPlan<T, P>& plan) {
    return std::min(rows, std::max<u64>(16 * rows / plan.max_rows(), kSurveyThreads));
  }

  BucketPlan<T, P> plan_;
  u32 samples_;
  u32 blocks_;
  LaunchableSpan<u64> tables_;
  WatchedItems<Surveyed> found_;
  Kernel<SurveyArguments<T>> survey_;
};

}  // namespace opsweep
