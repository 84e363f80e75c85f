#pragma once

#include <span>

#include "harness/measure/workspace.hpp"
#include "operators/common/pairs.hpp"

namespace opsweep {

/// Partitions rows densely in one pass on CPU threads, combining writes into whole cache lines. The rows of a
/// partition keep their order.
template <class T, class P = T>
class CpuPartitioner {
 public:
  using Row = Pair<T, P>;

  CpuPartitioner(Workspace& workspace, Radix<T> radix);

  /// Takes another radix of no more bits.
  void use(Radix<T> radix) { radix_ = radix; }

  void count(std::span<const T> keys);
  /// `output` is aligned to a cache line.
  void scatter(std::span<const T> keys, std::span<const P> payloads, Row* output);
  /// The same, with each row's number as its payload.
  void scatter_numbered(std::span<const T> keys, Row* output)
    requires std::is_same_v<T, P>;
  /// Both steps, for rows that an earlier pass wrote.
  void partition(std::span<const Row> rows, Row* output);

  /// The rows in earlier partitions, with one more entry for the total.
  [[nodiscard]] std::span<const u64> offsets() const { return offsets_; }

 private:
  static constexpr u64 kRowsPerLine = 64 / sizeof(Row);
  struct alignas(64) Line {
    Row rows[kRowsPerLine];
  };

  [[nodiscard]] RowRange stripe(u64 index, u64 rows) const;
  template <class KeyAt>
  void count(u64 rows, KeyAt key_at);
  template <class RowAt>
  void scatter_stripe(u64 index, u64 rows, RowAt row_at, Row* output);

  Radix<T> radix_;
  u64 stripes_;  ///< One a thread.
  u64 stride_;   ///< Entries a stripe in the arrays below, padded so that threads share no cache line.

  std::span<u64> offsets_;
  std::span<u64> starts_;
  std::span<u64> positions_;
  std::span<Line> lines_;
};

}  // namespace opsweep
