#include "harness/results/outcome.hpp"

#include <algorithm>

namespace opsweep {

void append_times(std::vector<PhaseTimes>& all, const std::vector<PhaseTimes>& more) {
  const std::size_t before = all.empty() ? 0 : all.front().ms.size();
  for (const auto& [name, ms] : more) {
    auto times = std::ranges::find(all, name, &PhaseTimes::phase);
    if (times == all.end()) times = all.insert(times, {name, std::vector<double>(before)});
    times->ms.insert(times->ms.end(), ms.begin(), ms.end());
  }
  for (PhaseTimes& times : all) times.ms.resize(before + more.front().ms.size());
}

}  // namespace opsweep
