#pragma once

#include "ptx/portable.hpp"

namespace opsweep {

/// A count of rows and a wrapping sum over them, as scans and joins return.
struct Totals {
  u64 matches = 0;
  u64 sum = 0;

  OPSWEEP_HOST_DEVICE Totals& operator+=(const Totals& other) {
    matches += other.matches;
    sum += other.sum;
    return *this;
  }
};

}  // namespace opsweep
