#include "harness/relation/element_type.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace opsweep {
namespace {

float as_float(std::int64_t bits) { return std::bit_cast<float>(static_cast<std::int32_t>(bits)); }

std::uint64_t as_unsigned(std::int64_t bits, int bytes) {
  return static_cast<std::uint64_t>(bits) & ~std::uint64_t{0} >> (64 - 8 * bytes);
}

}  // namespace

std::int64_t ElementType::load(const std::byte* items, std::uint64_t index) const {
  std::uint64_t bits = 0;
  std::memcpy(&bits, items + index * bytes, bytes);
  return wrapped_to(bytes, bits);
}

std::int64_t ElementType::bits_of(double value) const {
  return bytes == 4 ? std::bit_cast<std::int32_t>(static_cast<float>(value))
                    : std::bit_cast<std::int64_t>(value);
}

long double ElementType::value_of(std::int64_t bits) const {
  if (kind == Kind::signed_integer) return bits;
  if (kind == Kind::unsigned_integer) return as_unsigned(bits, bytes);
  return bytes == 4 ? as_float(bits) : std::bit_cast<double>(bits);
}

std::string ElementType::text_of(std::int64_t bits) const {
  if (kind == Kind::signed_integer) return std::to_string(bits);
  if (kind == Kind::unsigned_integer) return std::to_string(as_unsigned(bits, bytes));
  return bytes == 4 ? fmt::format("{}", as_float(bits)) : fmt::format("{}", std::bit_cast<double>(bits));
}

const ElementType* element_type_named(std::string_view name) {
  const auto* found = std::ranges::find(kElementTypes, name, &ElementType::name);
  return found != kElementTypes.end() ? found : nullptr;
}

}  // namespace opsweep
