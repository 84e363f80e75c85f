#include <gmock/gmock.h>

#include "operators/join/spilling/arguments.hpp"
#include "operators/join/spilling/spill_rounds.hpp"
#include "tests/support/cases.hpp"

namespace opsweep::testing {
namespace {

constexpr i64 kLimit = 4 << 20;

Case limited_join(const std::string& variant, Settings settings, Placement input = placements::pinned_copy,
                  Placement table = placements::device) {
  settings.insert(
      settings.begin(),
      {{"build_rows", i64{700'001}}, {"probe_rows", i64{900'003}}, {"device_memory_limit", kLimit}});
  return make_case(
      "join", variant, settings,
      {{"build", input}, {"probe", input}, {"table", table}, {"output", placements::pinned_direct}});
}

class SpilledJoin : public VariantTest {};
INSTANTIATE_TEST_SUITE_P(, SpilledJoin, ::testing::Values("auto", "host_partitioned"), variant_name);

TEST_P(SpilledJoin, IsRightAndStaysUnderTheLimit) {
  // With 100,000 copies of a key, one partition is larger than the table.
  for (const Settings& shape : {Settings{},
                                {{"zipf", 1.2}},
                                {{"key_bytes", i64{8}}},
                                {{"duplicates", i64{2}}},
                                {{"duplicates", i64{100'000}}}}) {
    for (const auto& [output, input] :
         {std::pair{"sum", placements::pinned_copy}, {"rows", placements::pinned_direct}}) {
      Settings settings = shape;
      const bool lists_many =
          shape == Settings{{"duplicates", i64{100'000}}} && output == std::string("rows");
      settings.insert(settings.end(), {{"output", output}, {"match_rate", lists_many ? 1e-5 : 0.9}});
      const Outcome outcome = run_case(limited_join(GetParam(), settings, input));
      ASSERT_EQ(outcome.status, Status::ok) << output << ": " << outcome.message;
      EXPECT_LE(std::stoll(outcome.details.at("peak_device_bytes")), kLimit);
      EXPECT_NE(outcome.details.at("spill_rounds"), "0");
    }
  }
}

TEST(HybridTable, KeepsWhatFitsOnTheGpu) {
  OPSWEEP_NEEDS_GPU();
  const Outcome outcome = run_case(
      limited_join("linear_probing", {{"load_factor", 0.5}}, placements::pinned_copy, placements::hybrid));
  ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
  EXPECT_EQ(outcome.details.at("device_share"), "0.187");  // 2 MiB of 1,400,005 slots
}

TEST(TableOffTheDevice, TakesWideKeys) {
  OPSWEEP_NEEDS_GPU();
  for (const Placement& table : {placements::pinned_direct, placements::unified_mapped, placements::hybrid}) {
    EXPECT_TRUE(verifies(make_case("join", "linear_probing",
                                   {{"build_rows", i64{90'001}},
                                    {"probe_rows", i64{9001}},
                                    {"key_bytes", i64{8}},
                                    {"device_share", 0.5}},
                                   {{"table", table}})));
  }
}

TEST(DeviceMemoryLimit, RefusesAVariantThatCannotKeepToIt) {
  OPSWEEP_NEEDS_GPU();
  const Outcome outcome = run_case(limited_join("linear_probing", {}));
  EXPECT_EQ(outcome.status, Status::out_of_memory);
  EXPECT_THAT(outcome.message, ::testing::HasSubstr("device_memory_limit"));
}

TEST(DeviceMemoryLimit, IsKeptByThePlanOfAuto) {
  for (const i64 rows : {i64{1} << 20, i64{1} << 25, i64{1} << 28, i64{1} << 32}) {
    const Case c = limited_join(
        "auto", {{"build_rows", rows}, {"probe_rows", rows}, {"device_memory_limit", i64{1} << 30}});
    EXPECT_LE(memory_needs(c).device, 1 << 30) << rows;
  }
}

TEST(SpillPolicy, SpillsBothSidesWholeOnceTheKeptPartitionsOverflow) {
  const SpillPolicy policy{.partitions = 2, .kept_partitions = 1, .capacity = 10};
  const u64 offsets[] = {0, 6, 9};
  SpillPolicy::State state;
  EXPECT_EQ(policy.split(true, offsets, state).first_spilled, 6);
  EXPECT_EQ(policy.split(false, offsets, state).first_spilled, 6);
  EXPECT_EQ(policy.split(true, offsets, state).kept.size(), 0);
  const SpillPolicy::Split probe = policy.split(false, offsets, state);
  EXPECT_EQ(probe.kept.size(), 6);
  EXPECT_EQ(probe.first_spilled, 0);
}

TEST(SpillRounds, GroupSmallPartitionsAndCutLargeOnes) {
  // Two chunks of three partitions, which hold 3, 4 and 13 rows in all.
  const std::vector<u64> build{0, 1, 3, 10, 10, 12, 14, 20};
  const std::vector<u64> probe{0, 5, 5, 9};
  std::vector<std::pair<u64, u64>> sizes;
  for (const SpillRound& round : plan_spill_rounds({build, 3}, {probe, 3}, 8, JoinKind::inner)) {
    sizes.emplace_back(0, round.probe.at(0).size());
    for (const RowRange& segment : round.build) sizes.back().first += segment.size();
  }
  EXPECT_EQ(sizes, (std::vector<std::pair<u64, u64>>{{7, 5}, {8, 4}, {5, 4}}));
}

}  // namespace
}  // namespace opsweep::testing
