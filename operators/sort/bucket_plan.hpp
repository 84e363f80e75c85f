#pragma once

#include <algorithm>
#include <cmath>

#include "operators/common/partitioner/partition_plan.hpp"
#include "operators/sort/arguments.hpp"
#include "operators/sort/variants.hpp"

namespace opsweep {

/// How the radix sort would cut the input into buckets, if its keys lay evenly between their bounds.
template <class T, class P>
class BucketPlan {
  using Row = Pair<T, P>;
  static constexpr u32 kWarp = 32;

 public:
  explicit BucketPlan(const Job& job)
      : gpu_(usable_limits(job.settings, job.workspace.gpu())),
        knobs_(partition_knobs(job.settings, "auto")),
        rows_(job.input().rows()),
        span_(offset_from(key_statistics(job).min, key_statistics(job).max)),
        radix_(Radix<T>::of_range(key_statistics(job).min, key_statistics(job).max, 0)) {
    radix_.bits = job.settings.optional_integer("radix_bits").value_or(best_bits());
  }

  /// It has no bits if one block can sort all rows.
  [[nodiscard]] const Radix<T>& radix() const { return radix_; }
  [[nodiscard]] PartitionPlan partitioning() const {
    return plan_partitioning<T, P>(radix_.bits, knobs_, gpu_);
  }

  [[nodiscard]] u32 max_rows() const { return max_threads() * kBucketRowsPerThread<Row>; }
  /// A block for each bucket, as large as nearly all need.
  [[nodiscard]] LaunchShape usual_shape() const {
    // A lone block should be as quick as it can, and has a multiprocessor to itself.
    const u64 threads =
        radix_.bits == 0 ? rows_ / 2 : ceil_div<u64>(large_bucket(radix_.bits), kBucketRowsPerThread<Row>);
    return shape_of(radix_.partitions(),
                    std::clamp<u64>(round_up<u64>(threads, kWarp), 2 * kWarp, max_threads()));
  }
  /// Blocks at least twice as large as those of `smaller`, or else the largest, that stay for bucket after
  /// bucket.
  [[nodiscard]] LaunchShape larger_shape(const LaunchShape& smaller) const {
    const u32 resident = std::max(1U, max_threads() / std::max(2 * smaller.block, 256U));
    return shape_of(resident * gpu_.multiprocessors, max_threads() / resident / kWarp * kWarp);
  }
  static u32 rows_of(const LaunchShape& shape) { return shape.block * kBucketRowsPerThread<Row>; }

 private:
  [[nodiscard]] u32 max_threads() const {
    const u32 fitting = (gpu_.shared_bytes_per_block - kCellPaddingBytes) / kBucketBytesPerThread<Row>;
    return std::min(kMaxBucketThreads, fitting - fitting % kWarp);
  }
  static LaunchShape shape_of(u32 blocks, u32 threads) {
    return {blocks, threads, kCellPaddingBytes + threads * kBucketBytesPerThread<Row>};
  }

  /// Few exceed the mean by four standard deviations.
  [[nodiscard]] u64 large_bucket(u32 bits) const {
    const double used =
        std::ldexp(std::max<double>(span_, 1) * radix_.multiplier, static_cast<int>(bits - 8 * sizeof(T)));
    const auto mean = static_cast<u64>(rows_ / used);
    return mean + 4 * static_cast<u64>(std::sqrt(mean));
  }
  [[nodiscard]] u32 bits_to_fit(u64 rows) const {
    u32 bits = 1;
    while (bits < kMaxSortBits && large_bucket(bits) > std::min<u64>(rows, max_rows())) ++bits;
    return bits;
  }

  [[nodiscard]] u32 best_bits() const {
    if (rows_ <= max_rows() && !knobs_.passes) return 0;
    // Several blocks of this size share a multiprocessor, so that some load while others sort.
    constexpr u64 kQuickRows = 256 * 17;
    // A small input is spread over all multiprocessors.
    u32 bits = std::max(bits_to_fit(kQuickRows), std::min(8U, bits_to_fit(kQuickRows / 4)));
    // Larger buckets cost less than a second pass does, or than the histogram of more partitions than this.
    constexpr u32 kCheapBits = 15;
    const u32 widest = widest_pass<T, P>(knobs_, gpu_);
    const u32 needed = bits_to_fit(max_rows());
    bits = std::min(bits, needed < widest ? widest : std::max(needed, kCheapBits));
    const u32 passes = knobs_.passes.value_or(2);
    return std::clamp<u32>(std::min<u32>(bits, std::bit_width(span_)), knobs_.passes.value_or(1),
                           passes * widest);
  }

  GpuLimits gpu_;
  PartitionKnobs knobs_;
  u64 rows_;
  u64 span_;
  Radix<T> radix_;
};

}  // namespace opsweep
