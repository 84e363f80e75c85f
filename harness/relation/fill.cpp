#include "harness/relation/fill.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <cmath>
#include <numbers>

#include "harness/relation/generator.hpp"

namespace opsweep {
namespace {

/// In [0, 1).
double unit_interval(u64 bits) { return static_cast<double>(bits >> 11) * 0x1p-53; }

class Filler {
 public:
  Filler(const Fill& fill, const ElementType& type, u64 seed, u64 stream)
      : fill_(fill),
        type_(type),
        seed_(seed),
        stream_(stream),
        first_(static_cast<double>(type.value_of(fill.first))),
        second_(static_cast<double>(type.value_of(fill.second))) {}

  i64 operator()(u64 item) const { return type_.is_floating() ? real(item) : integer(item); }

 private:
  [[nodiscard]] i64 integer(u64 item) const {
    if (fill_.shape == Fill::Shape::sequence) return fill_.first + item * fill_.second;
    const u64 last = (static_cast<u64>(fill_.second) - fill_.first) & ~u64{0} >> (64 - 8 * type_.bytes);
    const u64 bits = philox(seed_, stream_, item).first;
    return fill_.first + (last == ~u64{0} ? bits : scale_to(bits, last + 1));
  }

  [[nodiscard]] i64 real(u64 item) const {
    // With no step, a negative zero stays one.
    if (fill_.shape == Fill::Shape::sequence)
      return second_ == 0 ? fill_.first : type_.bits_of(first_ + static_cast<double>(item) * second_);
    const RandomBits bits = philox(seed_, stream_, item);
    const double share = unit_interval(bits.first);
    if (fill_.shape == Fill::Shape::uniform) {
      const i64 drawn = type_.bits_of(std::lerp(first_, second_, share));
      // Rounding to a float can reach the end that is left out.
      return drawn == fill_.second ? fill_.first : drawn;
    }
    const double radius = std::sqrt(-2 * std::log(1 - share));  // Box and Muller's transform
    return type_.bits_of(first_ +
                         second_ * radius * std::cos(2 * std::numbers::pi * unit_interval(bits.second)));
  }

  Fill fill_;
  ElementType type_;
  u64 seed_;
  u64 stream_;
  double first_;
  double second_;
};

}  // namespace

std::string Fill::text() const { return fmt::format("{} {} {}", static_cast<int>(shape), first, second); }

Column filled_column(const Fill& fill, const ElementType& type, u64 items, u64 seed,
                     const std::string& name) {
  const Filler filler(fill, type, seed, XXH3_64bits(name.data(), name.size()));
  const auto write = [filler, items, width = type.bytes](std::span<std::byte> out) {
#pragma omp parallel for schedule(static)
    for (u64 item = 0; item < items; ++item) store_value(out.data(), width, item, filler(item));
  };
  return {{fmt::format("{} {} {} {}", fill.text(), type.name, seed, name), write}, items, type.bytes};
}

}  // namespace opsweep
