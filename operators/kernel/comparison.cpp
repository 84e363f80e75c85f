#include "operators/kernel/comparison.hpp"

#include <algorithm>
#include <cmath>

#include "harness/memory/guard.hpp"

namespace opsweep {
namespace {

i64 poison_of(const ElementType& type) { return wrapped_to(type.bytes, u64{0x0101010101010101} * kPoison); }

bool agree(const Comparison& comparison, i64 found, i64 expected) {
  const ElementType& type = comparison.type;
  if (!type.is_floating()) return found == expected;
  const long double is = type.value_of(found);
  const long double should = type.value_of(expected);
  if (is == should) return true;
  // As a float the poison is tiny, and would pass for a zero.
  return found != poison_of(type) && std::isfinite(should) &&
         std::abs(is - should) <= comparison.absolute_tolerance + comparison.tolerance * std::abs(should);
}

}  // namespace

Differences Comparison::of(std::span<const std::byte> found, u64 first) const {
  const bool has_one_for_all = expected.size() == static_cast<u64>(type.bytes);
  Differences differences;
  for (u64 i = 0; i < found.size() / type.bytes; ++i) {
    const i64 is = type.load(found.data(), i);
    const i64 should = type.load(expected.data(), has_one_for_all ? 0 : first + i);
    if (!agree(*this, is, should)) differences += {1, first + i, is, should};
  }
  return differences;
}

bool is_poison(std::span<const std::byte> bytes) {
  return std::ranges::all_of(bytes, [](std::byte byte) { return byte == std::byte{kPoison}; });
}

std::string shown_item(const ElementType& type, i64 bits) {
  return bits == poison_of(type) && type.bytes >= 4 ? "unwritten" : type.text_of(bits);
}

}  // namespace opsweep
