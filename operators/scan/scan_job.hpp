#pragma once

#include <memory>

#include "harness/user_kernels/contract.hpp"
#include "operators/common/variant.hpp"
#include "operators/scan/arguments.hpp"

namespace opsweep {

/// The values that match: the given bounds, or those within which the generator puts its matches.
Between<i64> bounds_of(const Case& c);

struct ScanJob : Job {
  [[nodiscard]] const std::string& output() const { return settings.word("output"); }
  /// A variant may read it only in `observe`, to sum the values that a bitmap or row ids point at.
  [[nodiscard]] const Column& column() const { return input().columns.front(); }
  [[nodiscard]] u64 rows() const { return input().rows(); }
  [[nodiscard]] u64 bitmap_words() const { return ceil_div<u64>(rows(), 32); }
  template <class T>
  [[nodiscard]] Between<T> range() const {
    const auto [low, high] = bounds_of(settings);
    return Between<T>::clipped(low, high);
  }

  /// Calls `make` with a value of the column's type.
  template <class Make>
  [[nodiscard]] std::unique_ptr<Workload> with_value_type(Make make) const {
    if (column().value_bytes() == 1) return make(i8{});
    if (column().value_bytes() == 2) return make(i16{});
    return with_width(column().value_bytes(), make);
  }
};

std::unique_ptr<Workload> make_tiled_scan(const Job& job);
std::unique_ptr<Workload> make_cub_scan(const Job& job);
std::unique_ptr<Workload> make_cpu_scan(const Job& job);
std::unique_ptr<Workload> make_cooperative_scan(const Job& job);
Contract scan_contract();

/// On this thread alone.
template <class T>
Totals cpu_totals(std::span<const T> values, Between<T> range);

}  // namespace opsweep
