#include "operators/common/pairs.hpp"
#include "tests/support/cases.hpp"

namespace opsweep::testing {
namespace {

constexpr i64 kBudget = 4 << 20;

Case limited_group_by(Settings settings, Placement input = placements::pinned_copy,
                      Placement output = placements::pinned_direct) {
  settings.insert(settings.begin(), {{"rows", i64{900'001}}, {"device_memory_limit", kBudget}});
  return make_case("group_by", "auto", settings, {{"input", input}, {"output", output}});
}

/// Passes if the case is right, within the budget, and has spilled or not as expected.
void expect_streamed(const Case& c, bool spills) {
  const Outcome outcome = run_case(c);
  ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
  EXPECT_EQ(outcome.details.at("algorithm"), "streaming");
  EXPECT_LE(std::stoll(outcome.details.at("peak_device_bytes")), kBudget);
  EXPECT_EQ(outcome.details.contains("spill_rounds"), spills);
}

TEST(StreamingGroupBy, SpillsOnlyIfTheGroupsDoNotFit) {
  OPSWEEP_NEEDS_GPU();
  for (const i64 width : {4, 8}) {
    for (const Placement& input : {placements::pinned_copy, placements::pinned_direct}) {
      expect_streamed(limited_group_by({{"groups", i64{50'000}}, {"key_bytes", width}}, input), false);
      for (Settings shape : {Settings{{"groups", i64{900'001}}},
                             {{"groups", i64{400'000}}, {"zipf", 1.5}},
                             {{"groups", i64{300'000}}, {"keys", "sorted"}},
                             {{"groups", i64{3}}, {"burst", 0.3}}}) {
        shape.emplace_back("key_bytes", width);
        expect_streamed(limited_group_by(shape, input), true);
      }
    }
  }
  expect_streamed(limited_group_by({{"groups", i64{150'000}}}, placements::pinned_copy, placements::device),
                  true);
}

TEST(StreamingGroupBy, SplitsAPartitionWhoseGroupsDoNotFit) {
  OPSWEEP_NEEDS_GPU();
  std::vector<i64> keys;
  for (i32 key = 0; keys.size() < 300'000; ++key) {
    if (Radix<i32>::of_hash(8)(key) == 0) keys.push_back(key);
  }
  expect_streamed(
      make_case("group_by", "auto", {{"key", inline_column(keys)}, {"device_memory_limit", kBudget}},
                {{"input", placements::pinned_copy}, {"output", placements::pinned_direct}}),
      true);
}

TEST(StreamingGroupBy, GrowsItsTable) {
  OPSWEEP_NEEDS_GPU();
  EXPECT_TRUE(verifies(make_case(
      "group_by", "streaming",
      {{"rows", i64{24'000'001}}, {"groups", i64{20'000'000}}, {"keys", "strided"}, {"stride", i64{3}}})));
}

TEST(StreamingGroupBy, IsPlannedWithinAnyBudget) {
  for (const i64 rows : {i64{1} << 10, i64{1} << 20, i64{1} << 27, i64{1} << 32}) {
    for (const i64 budget : {i64{4} << 20, i64{256} << 20, i64{5} << 30}) {
      for (const i64 width : {4, 8}) {
        const Case c = limited_group_by(
            {{"rows", rows}, {"groups", rows / 2}, {"key_bytes", width}, {"device_memory_limit", budget}});
        EXPECT_LE(memory_needs(c).device, budget) << rows;
      }
    }
  }
}

}  // namespace
}  // namespace opsweep::testing
