#include "harness/advice/knapsack.hpp"

#include <algorithm>

namespace opsweep::advice {
namespace {

struct PartialChoice {
  Option sum{};
  std::vector<std::size_t> picks;
};

/// Leaves those that are faster than all that take fewer bytes, and the fastest of those in one step of
/// bytes.
std::vector<PartialChoice> unbeaten(std::vector<PartialChoice> choices, u64 step) {
  std::ranges::stable_sort(choices, {},
                           [](const PartialChoice& one) { return std::pair(one.sum.bytes, one.sum.ms); });
  std::vector<PartialChoice> front;
  for (PartialChoice& choice : choices) {
    if (!front.empty() && front.back().sum.ms <= choice.sum.ms) continue;
    if (!front.empty() && ceil_div(front.back().sum.bytes, step) == ceil_div(choice.sum.bytes, step))
      front.pop_back();
    front.push_back(std::move(choice));
  }
  return front;
}

}  // namespace

std::vector<std::size_t> cheapest_choice(const std::vector<std::vector<Option>>& items, u64 capacity) {
  constexpr u64 kSteps = 4096;
  std::vector<PartialChoice> front(1);
  for (const std::vector<Option>& options : items) {
    std::vector<PartialChoice> longer;
    for (const PartialChoice& choice : front) {
      for (std::size_t i = 0; i < options.size(); ++i) {
        if (options[i].bytes > capacity - choice.sum.bytes) continue;
        longer.push_back(
            {{choice.sum.bytes + options[i].bytes, choice.sum.ms + options[i].ms}, choice.picks});
        longer.back().picks.push_back(i);
      }
    }
    front = unbeaten(std::move(longer), capacity / kSteps + 1);
  }
  return front.back().picks;
}

}  // namespace opsweep::advice
