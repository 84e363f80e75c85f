#pragma once

#include <cstdint>
#include <vector>

#include "harness/core/placement.hpp"
#include "harness/experiment/description.hpp"
#include "harness/experiment/reader/column_reader.hpp"
#include "harness/experiment/reader/key.hpp"
#include "harness/yaml/field.hpp"

namespace opsweep::reader {

inline constexpr std::uint64_t max_cases = 1'000'000;

/// A key with the values written for it. A single value is an axis of one.
struct Axis {
  Key key;
  Field field;

  /// Whether it is written as a list or a range.
  [[nodiscard]] bool is_swept() const;
  /// Makes no values and opens no file. Refuses an axis that is empty or longer than `max_cases`.
  [[nodiscard]] std::uint64_t size() const;
  /// Checked against the key. Variants and placements come as their full names.
  [[nodiscard]] std::vector<Value> values(ColumnReader& columns) const;
  /// Where the value at that index was written, for a message.
  [[nodiscard]] Field origin(std::uint64_t index) const;
};

/// One number, or one of the parameter's words, checked against it.
Value read_number(const Field& item, const Parameter& parameter);

/// The placement that a value of a placement axis names.
Placement placement_of(const Value& value);

}  // namespace opsweep::reader
