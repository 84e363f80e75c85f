#pragma once

#include <initializer_list>

#include "ptx/portable.hpp"

namespace opsweep {

/// A 128-bit checksum of a set of rows, whatever their order. Where order matters, make the row's
/// position one of its fields.
struct Checksum {
  u64 low = 0;
  u64 high = 0;

  void add_row(std::initializer_list<i64> fields) {
    u64 left = 0x243f6a8885a308d3;
    u64 right = 0x13198a2e03707344;
    for (const i64 field : fields) {
      left = scramble(left ^ static_cast<u64>(field));
      right = scramble(right + left);
    }
    low += left;
    high += right;
  }

  Checksum& operator+=(const Checksum& other) {
    low += other.low;
    high += other.high;
    return *this;
  }
  bool operator==(const Checksum&) const = default;

 private:
  static u64 scramble(u64 bits) {
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    return bits ^ bits >> 32;
  }
};

}  // namespace opsweep
