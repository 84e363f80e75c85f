// Estimates of the number of distinct keys, or groups. They size tables and choose algorithms; no answer
// depends on them.
#pragma once

#include <optional>
#include <span>

#include "operators/common/cardinality/arguments.hpp"
#include "operators/common/mailbox/mailbox.hpp"

namespace opsweep {

/// What a sample of rows, drawn with replacement, says of the keys.
struct KeySample {
  static constexpr u64 kRows = 1 << 16;
  u64 distinct_keys;
  u64 single_keys;       ///< Drawn just once.
  u64 run_ends = kRows;  ///< The rows that another key follows.

  /// The share of the input whose keys the sample missed, after Good and Turing.
  [[nodiscard]] double missed_share() const { return static_cast<double>(single_keys) / kRows; }
  /// The runs of equal keys, for each row.
  [[nodiscard]] double run_share() const { return static_cast<double>(run_ends) / kRows; }
  /// If each of the missed rows were a group of its own.
  [[nodiscard]] u64 max_groups(u64 rows) const;
  /// The groups if all are equally large, unless the sample speaks against that. Skew that goes unnoticed
  /// makes it too low.
  [[nodiscard]] std::optional<u64> even_groups(u64 rows) const;
  [[nodiscard]] u64 likely_groups(u64 rows) const { return even_groups(rows).value_or(max_groups(rows)); }
};

u64 groups_in_sketch(std::span<const u32> registers);

/// The GPU memory that an estimator takes, rounded up.
constexpr u64 kMaxEstimatorBytes = 5 << 20;

/// Each call that gives a result waits for the GPU.
template <class T>
class CardinalityEstimator {
 public:
  explicit CardinalityEstimator(Workspace& workspace);

  void start_sample(const Stream& stream, LaunchableSpan<const T> keys) const;
  [[nodiscard]] KeySample finish_sample() const;
  /// Reads every key, and is right to a few percent whatever their distribution.
  [[nodiscard]] u64 sketch(const Stream& stream, LaunchableSpan<const T> keys) const;
  /// The groups in one partition. Hashing gives the others about as many.
  [[nodiscard]] u64 sketch_one(const Stream& stream, const PartitionedRows<T>& partitions) const;

 private:
  u32 multiprocessors_;
  /// The table of sampled keys, then their counts, so that one fill clears both.
  LaunchableSpan<Slot<T, u64>> seen_;
  LaunchableSpan<u32> registers_;
  Mailbox<SampleCounts> sampled_;
  Mailbox<u32> sketched_;
  Kernel<SampleArguments<T>> sample_;
  Kernel<SketchArguments<T>> sketch_;
  Kernel<PartitionSketchArguments<T>> sketch_partition_;
};

}  // namespace opsweep
