#pragma once

#include "operators/common/mailbox/mailbox.hpp"
#include "operators/common/partitioner/partitioner.hpp"
#include "operators/sort/bucket_plan.hpp"
#include "operators/sort/sort_costs.hpp"

namespace opsweep {

/// Estimates how unevenly the keys would fill the buckets of a plan.
template <class T, class P>
class UnevennessSample {
 public:
  UnevennessSample(const Job& job, const BucketPlan<T, P>& plan)
      : plan_(plan),
        samples_(samples_for(job.input().rows(), plan)),
        max_blocks_(job.workspace.gpu().multiprocessors),
        words_(job.workspace.allocate_on_device<u64>(bytes(job.input().rows(), plan) / sizeof(u64))),
        foreseen_(job.workspace, 1),
        foresee_(job.workspace.kernel<ForeseeArguments<T>>("sort_sample", entry_for<T>("foresee"))) {}

  static u64 bytes(u64 rows, const BucketPlan<T, P>& plan) {
    return (kCountWords + plan.radix().partitions() + 4 * samples_for(rows, plan)) * sizeof(u64);
  }

  /// The partitioner must have counted the keys.
  [[nodiscard]] Unevenness take(const Stream& stream, LaunchableSpan<const T> keys,
                                const Partitioner<T, P>& partitioner) const {
    constexpr u32 kThreads = 512;
    const auto counts = words_.subspan(0, kCountWords).template cast<Foreseen>();
    const u32 stride = partitioner.sample_stride(keys.size());
    const LaunchShape usual = plan_.usual_shape();
    Radix<T> cells = plan_.radix();
    cells.bits = std::min<u32>(32, cells.bits + std::bit_width(usual.block * kCellsPerThread) - 1);
    fill(stream, words_, 0);
    foresee_.launch(
        stream, {static_cast<u32>(std::min<u64>(samples_ / kThreads + 1, max_blocks_)), kThreads},
        {keys, samples_, plan_.radix(), cells, partitioner.histogram(), plan_.rows_of(usual) / stride * 9 / 8,
         plan_.max_rows() / stride, words_.subspan(kCountWords).data(),
         words_.subspan(kCountWords + plan_.radix().partitions()), counts.data()});
    const Foreseen found = foreseen_.read(stream, counts).front();
    const double samples = samples_;
    // On average, half of the sample comes before a row.
    const double rows_per_meeting = keys.size() / (samples / 2) / samples;
    return {found.in_large_buckets / samples, found.strays / samples, found.repeats * rows_per_meeting,
            found.in_mixed_cells * rows_per_meeting};
  }

 private:
  static constexpr u64 kCountWords = sizeof(Foreseen) / sizeof(u64);

  /// Any oversize bucket should get several.
  static u64 samples_for(u64 rows, const BucketPlan<T, P>& plan) {
    return std::min(rows, std::max<u64>(16 * rows / plan.max_rows(), 1024));
  }

  BucketPlan<T, P> plan_;
  u64 samples_;
  u32 max_blocks_;
  LaunchableSpan<u64> words_;
  Mailbox<Foreseen> foreseen_;
  Kernel<ForeseeArguments<T>> foresee_;
};

}  // namespace opsweep
