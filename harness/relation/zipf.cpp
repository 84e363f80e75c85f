#include "harness/relation/zipf.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace opsweep {

std::vector<ZipfStep> zipf_steps(u64 count, double exponent) {
  std::vector<ZipfStep> steps;
  std::vector<long double> cumulative;
  long double total = 0;
  for (u64 rank = 0; rank < count; rank += steps.back().ranks) {
    const u64 ranks = std::clamp<u64>((rank + 1) / 256, 1, count - rank);
    const double middle = static_cast<double>(rank) + static_cast<double>(ranks + 1) / 2;
    total += static_cast<double>(ranks) * std::pow(middle, -exponent);
    cumulative.push_back(total);
    steps.push_back({.last_draw = 0, .first_rank = rank, .ranks = ranks});
  }
  for (std::size_t i = 0; i < steps.size(); ++i) {
    steps[i].last_draw = static_cast<u64>(cumulative[i] / total * std::numeric_limits<u64>::max());
  }
  return steps;
}

}  // namespace opsweep
