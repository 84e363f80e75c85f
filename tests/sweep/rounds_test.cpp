#include "harness/sweep/rounds.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "harness/results/row.hpp"
#include "harness/results/statistics.hpp"
#include "harness/sweep/calibration.hpp"

namespace opsweep {
namespace {

using ::testing::ElementsAre;

Case in_rounds(std::int64_t rounds, const char* variant, std::int64_t rows = 10) {
  return built_in_case("scan", variant).set("rows", rows).set("rounds", rounds).resolve();
}

/// Runs a batch on made-up measurements. `turns` has the first letters of the variants, by round.
struct Played {
  Played(const Cases& batch, const std::function<Outcome(const Case&, int round)>& measure) {
    run_in_rounds(
        batch, 7,
        {.free_memory = [&] { turns.emplace_back(); },
         .measure =
             [&](const Case& c) {
               turns.back() += c.variant().name.front();
               return measure(c, static_cast<int>(turns.size()) - 1);
             },
         .finished = [&](const Case& c,
                         const Outcome& outcome) { EXPECT_TRUE(outcomes.emplace(&c, outcome).second); }});
  }

  std::vector<std::string> turns;
  std::map<const Case*, Outcome> outcomes;
};

TEST(Rounds, OnlyCasesThatShareDataAndANumberOfRoundsTakeTurns) {
  const Case a = in_rounds(3, "auto");
  const Case alone = in_rounds(1, "cub");
  const Case larger = in_rounds(3, "auto", 20);
  const Case longer = in_rounds(4, "cub");
  const Case b = in_rounds(3, "cpu");
  EXPECT_EQ(batches_of({&a, &alone, &larger, &longer, &b}),
            (std::vector<Cases>{{&a, &b}, {&alone}, {&larger}, {&longer}}));
}

TEST(Rounds, ComeInEveryOrderAndGoOnWithoutACaseThatFails) {
  const Case a = in_rounds(60, "auto");
  const Case b = in_rounds(60, "branching");
  const Case c = in_rounds(60, "cub");
  const Played played({&a, &b, &c}, [&](const Case& one, int round) {
    return &one == &c && round == 58 ? Outcome{.status = Status::wrong_result}
                                     : Outcome{.phases = {{"total", {1}}}};
  });
  EXPECT_THAT(std::set(played.turns.begin(), played.turns.end() - 1),
              ElementsAre("abc", "acb", "bac", "bca", "cab", "cba"));
  EXPECT_THAT(played.turns.back(), ::testing::UnorderedElementsAre('a', 'b'));
  EXPECT_EQ(played.outcomes.at(&c).status, Status::wrong_result);
  EXPECT_TRUE(played.outcomes.at(&c).phases.empty());
  EXPECT_EQ(played.outcomes.at(&a).rounds.size(), 60);
  EXPECT_EQ(played.outcomes.at(&a).details.at("interleaved"),
            played.outcomes.at(&b).details.at("interleaved"));
}

TEST(Rounds, KeepEachSampleWithItsRoundPhaseAndConditions) {
  const Case c = in_rounds(3, "auto");
  const std::vector<Outcome> rounds{
      {.phases = {{"total", {1, 2, 3}}}, .answer_table = "rows", .probed = {.to_gpu = 50}},
      {.phases = {{"total", {9}}, {"spill", {8}}},
       .conditions = {{.disturbance = "starved"}},
       .probed = {.to_gpu = 10}},
      {.phases = {{"total", {4, 6}}}, .probed = {.to_gpu = 30}}};
  const Outcome all = Played({&c}, [&](const Case&, int round) { return rounds[round]; }).outcomes.at(&c);
  EXPECT_THAT(all.rounds, ElementsAre(3, 1, 2));
  EXPECT_THAT(all.phases[0].ms, ElementsAre(1, 2, 3, 9, 4, 6));
  EXPECT_THAT(all.phases[1].ms, ElementsAre(0, 0, 0, 8, 0, 0));
  EXPECT_EQ(all.conditions.at(3).disturbance, "starved");
  EXPECT_EQ(all.answer_table, "rows");
  EXPECT_EQ(all.probed.to_gpu, 30);

  const SampleStatistics ms = timing_of(Json(all).get<Outcome>()).value().ms;
  EXPECT_EQ(std::tuple(ms.ci_low, ms.median, ms.ci_high), std::tuple(2, 3.5, 9));
  Json damaged = all;
  damaged["rounds"] = {3, 1, 3};
  EXPECT_THROW(damaged.get<Outcome>(), std::runtime_error);
}

}  // namespace
}  // namespace opsweep
