#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace opsweep {

/// The type of a scalar, or of a buffer's items. A value of it travels as its bits, sign-extended to 64.
struct ElementType {
  enum class Kind : std::uint8_t { signed_integer, unsigned_integer, floating };

  std::string_view name = "i32";
  int bytes = 4;
  Kind kind = Kind::signed_integer;

  [[nodiscard]] bool is_floating() const { return kind == Kind::floating; }
  /// The item at `index` of an array.
  [[nodiscard]] std::int64_t load(const std::byte* items, std::uint64_t index) const;
  /// For a floating type, to the nearest.
  [[nodiscard]] std::int64_t bits_of(double value) const;
  /// Exact: a long double holds every 64-bit integer.
  [[nodiscard]] long double value_of(std::int64_t bits) const;
  /// The shortest text that reads back as the same value.
  [[nodiscard]] std::string text_of(std::int64_t bits) const;

  bool operator==(const ElementType& other) const { return name == other.name; }
};

inline constexpr std::array<ElementType, 10> kElementTypes{{{"i8", 1, ElementType::Kind::signed_integer},
                                                            {"i16", 2, ElementType::Kind::signed_integer},
                                                            {"i32", 4, ElementType::Kind::signed_integer},
                                                            {"i64", 8, ElementType::Kind::signed_integer},
                                                            {"u8", 1, ElementType::Kind::unsigned_integer},
                                                            {"u16", 2, ElementType::Kind::unsigned_integer},
                                                            {"u32", 4, ElementType::Kind::unsigned_integer},
                                                            {"u64", 8, ElementType::Kind::unsigned_integer},
                                                            {"f32", 4, ElementType::Kind::floating},
                                                            {"f64", 8, ElementType::Kind::floating}}};

/// Null if there is none of that name.
const ElementType* element_type_named(std::string_view name);

/// The low `bytes` of `bits`, sign-extended.
constexpr std::int64_t wrapped_to(int bytes, std::uint64_t bits) {
  const int unused = 64 - 8 * bytes;
  return static_cast<std::int64_t>(bits << unused) >> unused;
}

}  // namespace opsweep
