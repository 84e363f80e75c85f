#include "harness/sweep/race.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "harness/sweep/calibration.hpp"

namespace opsweep {
namespace {

Case racer(const char* variant, std::int64_t rows, Placement probe = placements::device) {
  return built_in_case("join", variant).set("probe_rows", rows).place("probe", probe);
}

/// For each case, the position of its counterpart, or -1.
std::vector<std::ptrdiff_t> counterparts_among(std::vector<Case> cases) {
  std::vector<const Case*> pointers;
  pointers.reserve(cases.size());
  for (Case& c : cases) pointers.push_back(&c.resolve());
  const Race race = race_among(pointers);
  std::vector<std::ptrdiff_t> positions;
  positions.reserve(cases.size());
  for (const Case* c : pointers)
    positions.push_back(race.counterparts.contains(c) ? race.counterparts.at(c) - cases.data() : -1);
  return positions;
}

using Positions = std::vector<std::ptrdiff_t>;

TEST(Race, ARivalMeetsAutoOnTheSameTaskAndPlacement) {
  const Placement pinned = placements::pinned_direct;
  EXPECT_EQ(counterparts_among({racer("radix", 10), racer("radix", 10, pinned), racer("radix", 20),
                                racer("auto", 10, pinned), racer("auto", 10),
                                racer("radix", 10, pinned).place("probe.key", placements::device)}),
            (Positions{4, 3, -1, -1, -1, -1}));
}

TEST(Race, WithoutAutoTheFirstVariantIsTheBaselineAndTheCpuMeetsEveryPlacement) {
  EXPECT_EQ(
      counterparts_among({racer("cpu", 10), racer("radix", 10), racer("radix", 10, placements::hybrid)}),
      (Positions{-1, 0, 0}));
  EXPECT_EQ(counterparts_among({racer("cpu", 10), racer("auto", 10), racer("auto", 10, placements::hybrid)}),
            (Positions{-1, -1, -1}));
}

TEST(Race, AKnobMustAgreeOnlyIfTheBaselineWasGivenIt) {
  const auto chunked = [](const char* variant, std::int64_t bytes) {
    return racer(variant, 10, placements::pinned_copy).set("chunk_bytes", bytes);
  };
  EXPECT_EQ(counterparts_among({racer("auto", 10, placements::pinned_copy), chunked("radix", 512)}),
            (Positions{-1, 0}));
  EXPECT_EQ(counterparts_among(
                {chunked("auto", 256), chunked("auto", 512), chunked("radix", 512), chunked("radix", 1024)}),
            (Positions{-1, -1, 1, -1}));
}

TEST(Race, ABudgetOrATableOnTheHostIsAnotherContestButATimeoutIsNot) {
  EXPECT_EQ(counterparts_among({racer("auto", 10), racer("radix", 10).set("device_memory_limit", 1 << 20),
                                racer("linear_probing", 10).place("table", placements::pinned_direct),
                                racer("linear_probing", 10).set("timeout", 5.0).set("label", "Mine")}),
            (Positions{-1, -1, -1, 0}));
}

TEST(Race, TheFastestRivalIsAmongThoseThatRan) {
  const std::vector<Case> cases{racer("auto", 10).resolve(),  racer("radix", 10).resolve(),
                                racer("merge", 10).resolve(), racer("perfect", 10).resolve(),
                                racer("auto", 20).resolve(),  racer("merge", 20).resolve()};
  const std::map<std::string, std::optional<double>> ms{
      {"auto", 2}, {"radix", 3}, {"perfect", 1}, {"merge", {}}};
  std::vector<const Case*> all(cases.size());
  std::iota(all.begin(), all.end(), cases.data());
  EXPECT_EQ(fastest_rivals(all, [&](const Case& c) { return ms.at(c.variant().name); }),
            (std::unordered_map<const Case*, const Case*>{{all[0], all[3]}}));
}

}  // namespace
}  // namespace opsweep
