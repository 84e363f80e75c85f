#include "harness/sweep/sharing.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include "harness/measure/operator.hpp"
#include "harness/measure/runner.hpp"
#include "harness/sweep/race.hpp"

namespace opsweep {
namespace {

/// What a case costs however small it is, as the input that would take as long.
constexpr double bytes_for_any_case = 64 << 20;

struct Group {
  Cases cases;
  double cost = 0;
};

std::vector<Group> weighed_groups(std::span<const Case* const> cases) {
  std::vector<Group> groups;
  std::map<std::pair<std::vector<Column::Identity>, std::string>, std::size_t> positions;
  for (const Case* c : cases) {
    std::vector<Column::Identity> columns;
    double bytes = 0;
    for (const Relation& input : c->description().implementation->inputs(*c)) {
      for (const Column& column : input.columns) {
        columns.push_back(column.identity());
        bytes += static_cast<double>(column.bytes());
      }
    }
    const auto [position, is_new] =
        positions.try_emplace({std::move(columns), bytes > 0 ? "" : shared_task(*c)}, groups.size());
    Group& group = is_new ? groups.emplace_back() : groups[position->second];
    group.cases.push_back(c);
    group.cost += bytes_for_any_case + bytes;
  }
  std::ranges::stable_sort(groups, std::greater{}, &Group::cost);
  return groups;
}

}  // namespace

std::vector<Cases> groups_of(std::span<const Case* const> cases) {
  std::vector<Cases> groups;
  for (Group& group : weighed_groups(cases)) groups.push_back(std::move(group.cases));
  return groups;
}

Cases share_of(std::span<const Case* const> cases, Shard shard) {
  const std::vector<Group> groups = weighed_groups(cases);
  // Each group goes to the shard with the least work so far.
  std::set<std::pair<double, std::size_t>> loads;
  for (std::size_t index = 0; index < std::min(shard.count, groups.size()); ++index) loads.emplace(0, index);
  std::unordered_set<const Case*> own;
  for (const Group& group : groups) {
    const auto [load, index] = loads.extract(loads.begin()).value();
    loads.emplace(load + group.cost, index);
    if (index == shard.index) own.insert(group.cases.begin(), group.cases.end());
  }
  Cases share;
  std::ranges::copy_if(cases, std::back_inserter(share), [&](const Case* c) { return own.contains(c); });
  return share;
}

bool needs_whole_machine(const Case& c) {
  // A run of many launches goes at the pace of the CPU.
  if (c.uses_cpu() || c.has("launches") || c.places_any_off_device()) return true;
  // A join may spill to pinned memory of its own accord.
  return memory_needs(c).pinned > 0;
}

}  // namespace opsweep
