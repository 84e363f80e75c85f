#include "harness/sweep/race.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <vector>

namespace opsweep {
namespace {

bool decides_the_time(const Parameter& parameter) {
  constexpr std::array kOfTheMeasuring{"repetitions", "rounds", "budget", "timeout"};
  return parameter.effect != Effect::none && std::ranges::count(kOfTheMeasuring, parameter.name) == 0;
}

/// A baseline that was left to choose its own method meets every tuning of its rival.
bool agree_in_settings(const Case& baseline, const Case& rival) {
  return std::ranges::all_of(baseline.settings(), [&](const Case::Setting& own) {
    const Parameter& parameter = *own.parameter;
    if (!decides_the_time(parameter) || (parameter.effect != Effect::task && !own.given)) return true;
    return std::ranges::none_of(rival.settings(), [&](const Case::Setting& other) {
      return other.parameter->name == parameter.name && identity(other.value) != identity(own.value);
    });
  });
}

/// A role that `other` does not use counts as being in GPU memory.
bool is_placed_like(const Case& c, const Case& other) {
  return std::ranges::all_of(c.placements(), [&](const Case::Placed& own) {
    const bool is_used = std::ranges::any_of(
        other.placements(), [&](const Case::Placed& placed) { return placed.role->name == own.role->name; });
    return own.placement == (is_used ? other.placement(own.role->name, own.column) : placements::device);
  });
}

bool is_encoded_like(const Case& c, const Case& other) {
  return std::ranges::all_of(c.encodings(), [&](const Case::Encoded& own) {
    return own.encoding == other.encoding(own.role->name, own.column);
  });
}

bool is_counterpart(const Case& baseline, const Case& rival) {
  const bool meets_any_placement = baseline.runs_on_cpu() || rival.runs_on_cpu();
  return (meets_any_placement || (is_placed_like(baseline, rival) && is_placed_like(rival, baseline))) &&
         is_encoded_like(baseline, rival) && is_encoded_like(rival, baseline) &&
         agree_in_settings(baseline, rival);
}

std::string baseline_among(std::span<const Case* const> cases) {
  std::string first;
  for (const Case* c : cases) {
    if (c->variant().name == "auto") return "auto";
    if (first.empty() && !c->has("module")) first = c->variant().name;
  }
  return first;
}

}  // namespace

std::string shared_task(const Case& c) {
  // Settings with a rule of their own are those of some variants or placements only.
  std::string task = c.description().name;
  for (const auto& [parameter, value, given] : c.settings()) {
    if (!parameter->applies && parameter->effect == Effect::task && decides_the_time(*parameter))
      task += '\n' + parameter->name + '=' + identity(value);
  }
  return task;
}

Race race_among(std::span<const Case* const> cases) {
  Race race{.baseline = baseline_among(cases)};
  std::map<std::string, std::vector<const Case*>> baselines;
  for (const Case* c : cases) {
    if (c->variant().name == race.baseline) baselines[shared_task(*c)].push_back(c);
  }
  for (const Case* c : cases) {
    if (c->variant().name == race.baseline) continue;
    std::vector<const Case*> found = baselines[shared_task(*c)];
    std::erase_if(found, [&](const Case* baseline) { return !is_counterpart(*baseline, *c); });
    if (found.size() == 1) race.counterparts[c] = found.front();
  }
  return race;
}

std::unordered_map<const Case*, const Case*> fastest_rivals(
    std::span<const Case* const> cases, const std::function<std::optional<double>(const Case&)>& ms_of) {
  std::unordered_map<const Case*, const Case*> fastest;
  for (const auto& [rival, baseline] : race_among(cases).counterparts) {
    if (!ms_of(*rival) || !ms_of(*baseline)) continue;
    const Case*& best = fastest.try_emplace(baseline, rival).first->second;
    if (ms_of(*rival) < ms_of(*best)) best = rival;
  }
  return fastest;
}

}  // namespace opsweep
