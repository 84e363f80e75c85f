#pragma once

#include <cstdint>
#include <vector>

#include "harness/yaml/decimal.hpp"
#include "harness/yaml/field.hpp"
#include "harness/yaml/number.hpp"

namespace opsweep::reader {

/// `{from:, to:, step:}` or `{from:, to:, times:}`. A long one knows its size without making its values.
class Range {
 public:
  Range(const Field& field, Quantity quantity);

  /// At least 1. It saturates.
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] Decimal operator[](std::uint64_t index) const;

 private:
  void take_steps(const Field& field, Decimal from, Decimal to, Decimal step);
  void take_multiples(const Field& field, Decimal from, Decimal to, Decimal factor);

  std::uint64_t size_ = 0;
  std::vector<Decimal> multiples_;
  // Steps are whole numbers of a common unit, 10^unit_.
  Int128 first_ = 0;
  Int128 step_ = 0;
  int unit_ = 0;
};

}  // namespace opsweep::reader
