#include <limits>
#include <random>

#include "operators/common/cardinality/cardinality.hpp"
#include "tests/support/cases.hpp"

namespace opsweep::testing {
namespace {

// Enough that the groups are estimated.
constexpr i64 kSampledRows = (3 << 19) + 77;

class GroupBy : public VariantTest {
 protected:
  static Answers answers(i64 width, std::vector<i64> keys, std::vector<i64> values) {
    return run_case(make_case("group_by", GetParam(),
                              {{"key_bytes", width},
                               {"key", inline_column(std::move(keys))},
                               {"value", inline_column(std::move(values))}}))
        .answers;
  }
};
INSTANTIATE_TEST_SUITE_P(, GroupBy,
                         ::testing::Values("auto", "shared_memory", "global", "partitioned", "streaming",
                                           "cub", "cpu"),
                         variant_name);

Answers grouped(const char* groups, const char* sum) { return {{"groups", groups}, {"sum", sum}}; }

TEST_P(GroupBy, TakesEveryValueAsAKey) {
  constexpr i64 kMin = std::numeric_limits<i64>::min();
  EXPECT_EQ(answers(4, {0, 1, -1, 0, -2147483648, 2147483647, 1}, {1, 2, 3, 4, 5, 6, 7}), grouped("5", "28"));
  EXPECT_EQ(answers(8, {0, kMin, i64{1} << 32, -1, 0, 1}, {1, 2, 3, 4, 5, 6}), grouped("5", "21"));
}

TEST_P(GroupBy, KeepsAGroupWhoseSumIsZero) {
  EXPECT_EQ(answers(4, {0, 9, 0, 9}, {5, -1, -5, 1}), grouped("2", "0"));
}

TEST_P(GroupBy, SumsPastTheWidthOfItsValuesAndWrapsAt64Bits) {
  EXPECT_EQ(answers(4, {7, 7, 7}, {-2147483648, -2147483648, -2147483648}), grouped("1", "-6442450944"));
  EXPECT_EQ(answers(8, {7, 7}, {std::numeric_limits<i64>::max(), 2}), grouped("1", "-9223372036854775807"));
}

TEST_P(GroupBy, FindsExactlyTheGeneratedGroups) {
  for (const i64 width : {4, 8}) {
    for (const auto& [rows, groups, zipf] : {std::tuple<i64, i64, double>{0, 0, 1},
                                             {30'011, 30'011, 0},
                                             {kSampledRows, 1, 0},
                                             {kSampledRows, 13, 0},
                                             {kSampledRows, 20'000, 2},
                                             {kSampledRows, 300'000, 1},
                                             {kSampledRows, kSampledRows, 0}}) {
      const Outcome outcome =
          run_case(make_case("group_by", GetParam(),
                             {{"rows", rows}, {"groups", groups}, {"zipf", zipf}, {"key_bytes", width}}));
      ASSERT_EQ(outcome.status, Status::ok) << groups << " groups: " << outcome.message;
      EXPECT_EQ(outcome.answers.at("groups"), std::to_string(groups));
    }
  }
}

TEST_P(GroupBy, IsRightForRunsStridesAndBursts) {
  for (const i64 width : {4, 8}) {
    for (Settings shape : {Settings{{"keys", "sorted"}, {"groups", i64{100'003}}},
                           {{"keys", "clustered"}, {"groups", i64{13'001}}},
                           {{"keys", "clustered"}, {"groups", i64{40'000}}, {"burst", 0.05}},
                           {{"keys", "strided"}, {"groups", i64{9000}}},
                           {{"groups", i64{1024}}, {"burst", 0.02}}}) {
      shape.insert(shape.end(), {{"rows", kSampledRows}, {"key_bytes", width}});
      EXPECT_TRUE(verifies(make_case("group_by", GetParam(), shape)));
    }
  }
}

TEST(GlobalGroupBy, SumsRunsOfAnyLengthAndKey) {
  OPSWEEP_NEEDS_GPU();
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  std::vector<i64> keys;
  while (keys.size() < kSampledRows)
    keys.insert(keys.end(), 1 + random() % (1 << random() % 9), random() % 5000);
  for (const i64 width : {4, 8})
    EXPECT_TRUE(
        verifies(make_case("group_by", "global", {{"key", inline_column(keys)}, {"key_bytes", width}})));
}

TEST_P(GroupBy, FitsAnOlderGpu) {
  for (const i64 groups : {5, 3000, 500'000}) {
    EXPECT_TRUE(verifies(
        make_case("group_by", GetParam(),
                  {{"rows", kSampledRows}, {"groups", groups}, {"shared_memory_limit", i64{64 << 10}}}),
        portable_modules()));
  }
}

TEST(GroupByTables, SpillPartitionsThatDoNotFit) {
  OPSWEEP_NEEDS_GPU();
  constexpr i64 kSharedBytes = 48 << 10;
  // Even the sums alone of one partition's groups take more than the shared memory.
  for (const i64 bits : {1, 6}) {
    const i64 groups = 700'000;
    ASSERT_GT((groups >> bits) * 8, kSharedBytes);
    const Outcome outcome = run_case(make_case("group_by", "partitioned",
                                               {{"rows", kSampledRows},
                                                {"groups", groups},
                                                {"radix_bits", bits},
                                                {"shared_memory_limit", kSharedBytes}}));
    ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
    EXPECT_EQ(outcome.details.at("radix_bits"), std::to_string(bits));
  }
}

TEST(GroupByTables, GrowWhenOnePartitionMisleads) {
  OPSWEEP_NEEDS_GPU();
  // The tables are sized by the last partition, which none of these keys falls into.
  std::vector<i64> keys;
  for (i32 key = 0; keys.size() < 600'000; ++key) {
    if (Radix<i32>::of_hash(2)(key) != 3) keys.push_back(key);
  }
  const Outcome outcome =
      run_case(make_case("group_by", "partitioned", {{"key", inline_column(keys)}, {"radix_bits", i64{2}}}));
  ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
  EXPECT_GT(std::stoi(outcome.details.at("table_attempts")), 1);
}

TEST(GroupByTables, GrowWhenTheSampleMisleads) {
  OPSWEEP_NEEDS_GPU();
  // The rows that the sample draws all hold one key, and every other row a key of its own.
  std::vector<i64> keys(kSampledRows);
  for (i64 row = 0; row < kSampledRows; ++row) keys[row] = row;
  for (u64 draw = 0; draw < KeySample::kRows; ++draw) keys[sampled_row(draw, keys.size())] = -1;
  const Outcome outcome = run_case(make_case("group_by", "auto", {{"key", inline_column(keys)}}));
  ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
  EXPECT_EQ(outcome.details.at("estimated_groups"), "1");
  EXPECT_GT(std::stoi(outcome.details.at("table_attempts")), 1);
}

TEST(GroupByAuto, EstimatesTheGroupsAndChoosesByThem) {
  OPSWEEP_NEEDS_GPU();
  for (const auto& [groups, zipf, algorithm] : {std::tuple<i64, double, std::string>{100, 0, "shared_memory"},
                                                {100'000, 0, "partitioned"},
                                                {500'000, 1.5, "partitioned"}}) {
    const Outcome outcome = run_case(
        make_case("group_by", "auto", {{"rows", 2 * kSampledRows}, {"groups", groups}, {"zipf", zipf}}));
    ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
    EXPECT_EQ(outcome.details.at("algorithm"), algorithm);
    EXPECT_NEAR(std::stod(outcome.details.at("estimated_groups")) / groups, 1, 0.1);
  }
}

TEST(GroupByAuto, SumsRunsInsteadOfPartitioningThem) {
  OPSWEEP_NEEDS_GPU();
  const Outcome outcome = run_case(make_case(
      "group_by", "auto", {{"rows", kSampledRows}, {"groups", i64{50'000}}, {"keys", "clustered"}}));
  ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
  EXPECT_EQ(outcome.details.at("algorithm"), "global");
}

TEST(KeySample, TellsEvenGroupsFromSkewedOnes) {
  constexpr u64 kRows = 1 << 28;
  EXPECT_EQ((KeySample{16, 0}.even_groups(kRows)), 16);
  // What 2^16 draws from 2^20 equally likely keys show on average.
  EXPECT_NEAR((KeySample{63'530, 61'565}.even_groups(kRows).value_or(0)), 1 << 20, 1 << 16);
  EXPECT_EQ((KeySample{41'000, 38'000}.even_groups(kRows)), std::nullopt);
}

TEST(GroupBySettings, RefuseGroupsThatTheRowsCannotMake) {
  EXPECT_THROW(make_case("group_by", "cpu", {{"rows", i64{5}}, {"groups", i64{6}}}), SettingError);
  EXPECT_THROW(make_case("group_by", "cpu", {{"rows", i64{5}}, {"groups", i64{0}}}), SettingError);
  EXPECT_THROW(make_case("group_by", "cpu", {{"rows", i64{1} << 34}, {"groups", i64{1} << 33}}),
               SettingError);
  EXPECT_THROW(make_case("group_by", "cpu", {{"key", inline_column({1})}, {"groups", i64{1}}}), SettingError);
  EXPECT_EQ(make_case("group_by", "cpu", {{"rows", i64{5}}}).integer("groups"), 5);
}

}  // namespace
}  // namespace opsweep::testing
