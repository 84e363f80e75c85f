#pragma once

#include <string>

#include "harness/results/outcome.hpp"
#include "ptx/totals.hpp"

namespace opsweep {

inline Answers answers_of(const Totals& totals) {
  return {{"matches", std::to_string(totals.matches)}, {"sum", std::to_string(static_cast<i64>(totals.sum))}};
}

}  // namespace opsweep
