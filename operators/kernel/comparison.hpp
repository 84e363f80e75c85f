#pragma once

#include <span>

#include "harness/relation/element_type.hpp"
#include "ptx/portable.hpp"

namespace opsweep {

/// The items of an output that are not as expected.
struct Differences {
  u64 count = 0;
  // Of the first.
  u64 index = ~u64{0};
  i64 found = 0;
  i64 expected = 0;

  void operator+=(const Differences& other) {
    const u64 both = count + other.count;
    if (other.index < index) *this = other;
    count = both;
  }
};

struct Comparison {
  ElementType type;
  /// Every item's bytes, or those of one that stands for all.
  std::span<const std::byte> expected;
  double tolerance = 0;
  double absolute_tolerance = 0;

  /// Of the items `found`, the first of which is item `first` of the output.
  [[nodiscard]] Differences of(std::span<const std::byte> found, u64 first) const;
};

/// Whether no kernel has written these bytes.
bool is_poison(std::span<const std::byte> bytes);

/// An item's value, or `unwritten`.
std::string shown_item(const ElementType& type, i64 bits);

}  // namespace opsweep
