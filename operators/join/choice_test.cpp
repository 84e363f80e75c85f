#include <algorithm>
#include <numeric>

#include "operators/common/cardinality/cardinality.hpp"
#include "tests/support/cases.hpp"

namespace opsweep::testing {
namespace {

TEST(JoinAuto, PicksTheVariantThatSuitsTheSizesKeysAndPlacements) {
  const auto picks = [](i64 build_bits, Settings settings = {}, const Placements& placements = {}) {
    settings.insert(settings.end(), {{"build_rows", i64{1} << build_bits}, {"probe_rows", i64{1} << 28}});
    return planned_details(make_case("join", "auto", settings, placements)).at("algorithm");
  };
  EXPECT_EQ(picks(12), "shared_memory");
  EXPECT_EQ(picks(20, {{"key_bytes", i64{8}}}), "linear_probing");
  EXPECT_EQ(picks(19, {{"keys", "dense"}}), "perfect");
  EXPECT_EQ(picks(18, {{"keys", "dense"}, {"stride", i64{2}}}), "perfect");
  EXPECT_EQ(picks(26, {{"keys", "sorted"}, {"stride", i64{5}}}), "merge");
  EXPECT_EQ(picks(22), "radix");
  EXPECT_EQ(picks(22, {{"keys", "clustered"}}), "linear_probing");
  EXPECT_EQ(picks(27), "radix");
  EXPECT_EQ(picks(27, {}, {{"table", placements::pinned_direct}}), "linear_probing");
  // One column on the host is enough for the link to set the pace.
  for (const char* on_host : {"probe", "probe.payload"})
    EXPECT_EQ(picks(27, {}, {{on_host, placements::pinned_copy}}), "linear_probing");
  EXPECT_EQ(picks(27, {{"device_memory_limit", i64{1} << 30}},
                  {{"build", placements::pinned_copy}, {"probe", placements::pinned_copy}}),
            "spilling");
}

TEST(JoinAuto, UsesOneTableIfASampleFindsFewKeys) {
  OPSWEEP_NEEDS_GPU();
  for (const auto& [duplicates, algorithm] :
       {std::pair<i64, std::string>{2, "radix"}, {1 << 14, "linear_probing"}}) {
    const Outcome outcome = run_case(make_case("join", "auto",
                                               {{"build_rows", i64{1} << 22},
                                                {"probe_rows", i64{1} << 24},
                                                {"key_bytes", i64{8}},
                                                {"duplicates", duplicates}}));
    ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
    EXPECT_EQ(outcome.details.at("algorithm"), algorithm);
  }
}

TEST(JoinAuto, PartitionsAfterAllIfTheSampleMisleads) {
  OPSWEEP_NEEDS_GPU();
  std::vector<i64> keys(1 << 23);
  std::iota(keys.begin(), keys.end(), 0);
  const Value probe_keys = inline_column(keys);
  for (u64 draw = 0; draw < KeySample::kRows; ++draw) keys[sampled_row(draw, keys.size())] = -1;
  const Outcome outcome = run_case(make_case(
      "join", "auto", {{"build_key", inline_column(keys)}, {"probe_key", probe_keys}, {"output", "rows"}}));
  ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
  EXPECT_EQ(outcome.details.at("algorithm"), "radix");
  EXPECT_EQ(std::ranges::count(outcome.phases, "build", &PhaseTimes::phase), 1);
}

TEST(JoinAuto, CopiesRowsToTheHostInBatches) {
  OPSWEEP_NEEDS_GPU();
  for (const i64 duplicates : {1, 2}) {
    Settings settings{{"build_rows", i64{9000}},
                      {"probe_rows", i64{1'200'001}},
                      {"duplicates", duplicates},
                      {"match_rate", 0.5},
                      {"output", "rows"}};
    const Placements on_host{{"probe", placements::pinned_copy}, {"output", placements::pinned_direct}};
    const Outcome outcome = run_case(make_case("join", "auto", settings, on_host));
    ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
    EXPECT_EQ(outcome.details.at("output"), "copied");
    settings.emplace_back("output_rows", i64{300'000});
    EXPECT_EQ(run_case(make_case("join", "auto", settings, on_host)).status, Status::out_of_memory);
  }
}

TEST(JoinPlan, KeepsScratchWithinTwoAndAHalfTimesTheInput) {
  for (i64 build_bits = 16; build_bits <= 29; ++build_bits) {
    for (const i64 probe_bits : {16, 24, 28}) {
      for (const i64 duplicates : {1, 4}) {
        const i64 rows = (i64{1} << build_bits) + (i64{1} << probe_bits);
        // Duplicates add a table for the partitions that they crowd.
        const i64 crowded = duplicates == 1 ? 0 : i64{64} << build_bits;
        const Case c = make_case("join", "auto",
                                 {{"build_rows", i64{1} << build_bits},
                                  {"probe_rows", i64{1} << probe_bits},
                                  {"duplicates", duplicates}});
        EXPECT_LE(memory_needs(c).scratch, rows * 8 * 5 / 2 + crowded)
            << build_bits << " " << probe_bits << " " << duplicates;
      }
    }
  }
}

}  // namespace
}  // namespace opsweep::testing
