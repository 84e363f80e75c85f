// An aggregate is a type that is empty when all its bytes are zero, and for which `accumulate(target, part)`
// merges atomically. A u64 is one: a wrapping sum.
#pragma once

#include "ptx/atomics.hpp"

namespace opsweep {

/// A count of rows and a wrapping sum over them.
struct Totals {
  u64 matches = 0;
  u64 sum = 0;

  OPSWEEP_HOST_DEVICE Totals& operator+=(const Totals& other) {
    matches += other.matches;
    sum += other.sum;
    return *this;
  }
};

OPSWEEP_HOST_DEVICE void accumulate(Totals* target, const Totals& totals) {
  accumulate(&target->matches, totals.matches);
  accumulate(&target->sum, totals.sum);
}

}  // namespace opsweep
