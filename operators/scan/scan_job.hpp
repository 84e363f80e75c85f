#pragma once

#include <memory>

#include "harness/measure/workspace.hpp"
#include "operators/scan/arguments.hpp"

namespace opsweep {

/// What a variant is set up from.
struct ScanJob {
  const Case& settings;
  Workspace& workspace;
  i64 low;
  i64 high;
  u64 output_rows;  ///< For allocation only.
  Column column;    ///< For `observe` only, to sum the values that a bitmap or row ids point at.

  [[nodiscard]] const std::string& output() const { return settings.word("output"); }
  [[nodiscard]] u64 rows() const { return column.rows(); }
  [[nodiscard]] u64 bitmap_words() const { return ceil_div<u64>(rows(), 32); }
  template <class T>
  [[nodiscard]] ValueRange<T> range() const {
    return ValueRange<T>::clipped(low, high);
  }

  /// Calls `make` with a value of the column's type.
  template <class Make>
  [[nodiscard]] std::unique_ptr<Workload> with_value_type(Make make) const {
    if (column.value_bytes() == 1) return make(std::int8_t{});
    if (column.value_bytes() == 2) return make(std::int16_t{});
    return column.value_bytes() == 4 ? make(i32{}) : make(i64{});
  }
};

std::unique_ptr<Workload> make_tiled_scan(const ScanJob& job);
std::unique_ptr<Workload> make_cub_scan(const ScanJob& job);
std::unique_ptr<Workload> make_cpu_scan(const ScanJob& job);
std::unique_ptr<Workload> make_cooperative_scan(const ScanJob& job);

/// On this thread alone.
template <class T>
Totals cpu_totals(std::span<const T> values, ValueRange<T> range);

}  // namespace opsweep
