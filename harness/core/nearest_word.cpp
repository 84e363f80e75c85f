#include "harness/core/nearest_word.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <tuple>

namespace opsweep {
namespace {

/// Insertions, deletions, replacements and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      const std::size_t replace = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, replace});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

std::string nearest_word(std::string_view word, const std::vector<std::string>& candidates) {
  constexpr std::size_t longest_compared = 64;
  const std::string typed = lower_case(word.substr(0, longest_compared));
  const auto remoteness = [&](const std::string& candidate) {
    const std::string valid = lower_case(candidate);
    const std::size_t slips = edit_distance(typed, valid);
    // A shortened word, such as `linear` for `linear_probing`, counts as the likeliest single slip.
    const bool shortened = typed.size() >= 3 && valid.starts_with(typed);
    return std::tuple{shortened ? std::min<std::size_t>(slips, 1) : slips, !shortened, slips};
  };
  const auto nearest = std::ranges::min_element(candidates, {}, remoteness);
  const std::size_t most_slips = std::min<std::size_t>(typed.size() / 2, typed.size() > 8 ? 3 : 2);
  const bool is_close = nearest != candidates.end() && std::get<0>(remoteness(*nearest)) <= most_slips;
  return is_close ? *nearest : std::string();
}

std::string suggest(std::string_view word, const std::vector<std::string>& words) {
  if (words.empty()) return "there is none to choose from";
  const std::string nearest = nearest_word(word, words);
  const std::string start = nearest.empty() ? "choose" : fmt::format("did you mean `{}`? Choose", nearest);
  return fmt::format("{} from {}", start, fmt::join(words, ", "));
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) {
    if (c >= 'A' && c <= 'Z') {
      c = static_cast<char>(c - 'A' + 'a');
    }
  }
  return lowered;
}

}  // namespace opsweep
