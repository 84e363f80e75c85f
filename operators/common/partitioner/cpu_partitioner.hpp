#pragma once

#include <span>

#include "harness/measure/workspace.hpp"
#include "operators/common/pairs.hpp"

namespace opsweep {

/// Partitions rows densely in one pass on CPU threads, combining writes into whole cache lines.
template <class T>
class CpuPartitioner {
 public:
  CpuPartitioner(Workspace& workspace, Radix<T> radix);

  void count(std::span<const T> keys);
  /// `output` is aligned to a cache line.
  void scatter(std::span<const T> keys, std::span<const T> payloads, Pair<T>* output);

  /// The rows in earlier partitions, with one more entry for the total.
  [[nodiscard]] std::span<const u64> offsets() const { return offsets_; }

 private:
  static constexpr u64 kRowsPerLine = 64 / sizeof(Pair<T>);
  struct alignas(64) Line {
    Pair<T> rows[kRowsPerLine];
  };

  [[nodiscard]] RowRange stripe(u64 index, u64 rows) const;
  void scatter_stripe(u64 index, std::span<const T> keys, std::span<const T> payloads, Pair<T>* output);

  Radix<T> radix_;
  u64 stripes_;  ///< One a thread.
  u64 stride_;   ///< Entries a stripe in the arrays below, padded so that threads share no cache line.

  std::span<u64> offsets_;
  std::span<u64> starts_;
  std::span<u64> positions_;
  std::span<Line> lines_;
};

}  // namespace opsweep
