#include "harness/sweep/rounds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <random>
#include <unordered_map>

#include "harness/core/sample_statistics.hpp"
#include "harness/sweep/race.hpp"

namespace opsweep {
namespace {

void add_samples(const Outcome& round, Outcome& all) {
  const std::size_t before = all.phases.empty() ? 0 : all.phases.front().ms.size();
  const std::size_t count = round.phases.front().ms.size();
  append_times(all.phases, round.phases);
  if (!round.conditions.empty()) all.conditions.resize(before);
  all.conditions.insert(all.conditions.end(), round.conditions.begin(), round.conditions.end());
  all.rounds.push_back(count);
}

/// All but the samples is from the round with the middle time, so that the probes and details fit the median.
Outcome merged(const std::vector<Outcome>& rounds) {
  std::vector<std::pair<double, const Outcome*>> by_time;
  by_time.reserve(rounds.size());
  for (const Outcome& round : rounds)
    by_time.emplace_back(statistics_of(round.phases.front().ms).median, &round);
  std::ranges::sort(by_time);
  Outcome all = *by_time[by_time.size() / 2].second;
  all.answer_table = rounds.front().answer_table;
  all.phases.clear();
  all.conditions.clear();
  for (const Outcome& round : rounds) add_samples(round, all);
  return all;
}

/// The cases of one task stay together: they are the likeliest to be compared, and they share a reference.
Cases shuffled(const Cases& cases, std::mt19937_64& random) {
  std::map<std::string, Cases> by_task;
  for (const Case* c : cases) by_task[shared_task(*c)].push_back(c);
  std::vector<Cases> tasks;
  tasks.reserve(by_task.size());
  for (auto& [task, members] : by_task) std::ranges::shuffle(tasks.emplace_back(std::move(members)), random);
  std::ranges::shuffle(tasks, random);
  Cases order;
  for (const Cases& members : tasks) order.insert(order.end(), members.begin(), members.end());
  return order;
}

}  // namespace

std::vector<Cases> batches_of(const Cases& cases) {
  std::map<std::int64_t, Cases> by_rounds;
  for (const Case* c : cases) by_rounds[c->integer("rounds")].push_back(c);
  by_rounds.erase(1);
  std::unordered_map<const Case*, Cases> led_by;
  for (const auto& [rounds, members] : by_rounds) {
    for (const Cases& group : groups_of(members)) led_by[group.front()] = group;
  }
  std::vector<Cases> batches;
  for (const Case* c : cases) {
    if (c->integer("rounds") == 1) batches.push_back({c});
    if (led_by.contains(c)) batches.push_back(std::move(led_by[c]));
  }
  return batches;
}

void run_in_rounds(const Cases& batch, std::uint64_t seed, const RoundSteps& steps) {
  const std::int64_t rounds = batch.front()->integer("rounds");
  if (rounds == 1) return steps.finished(*batch.front(), steps.measure(*batch.front()));

  std::mt19937_64 random(seed);
  Cases left = batch;
  std::unordered_map<const Case*, std::vector<Outcome>> measured;
  for (std::int64_t round = 0; round < rounds && !left.empty(); ++round) {
    steps.free_memory();
    for (const Case* c : shuffled(left, random)) {
      Outcome outcome = steps.measure(*c);
      if (outcome.status == Status::ok) {
        if (round > 0) outcome.answer_table = {};
        measured[c].push_back(std::move(outcome));
      } else {
        std::erase(left, c);
        steps.finished(*c, std::move(outcome));
      }
    }
  }
  for (const Case* c : left) {
    Outcome all = merged(measured[c]);
    // The letter keeps readers from taking it for a number.
    all.details["interleaved"] = fmt::format("r{:012x}", seed >> 16);
    steps.finished(*c, std::move(all));
  }
}

}  // namespace opsweep
