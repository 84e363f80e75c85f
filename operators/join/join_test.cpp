#include <gmock/gmock.h>

#include <limits>
#include <numeric>
#include <random>

#include "operators/common/partitioner/arguments.hpp"
#include "operators/join/arguments.hpp"
#include "tests/support/cases.hpp"

namespace opsweep::testing {
namespace {

class Join : public VariantTest {
 protected:
  /// Checks both outputs.
  static void expect_answers(Settings settings, const Answers& expected) {
    for (const char* output : {"sum", "rows"}) {
      settings.emplace_back("output", output);
      const Outcome outcome = run_case(make_case("join", GetParam(), settings));
      EXPECT_EQ(outcome.answers, expected) << output << ": " << outcome.message;
    }
  }

  static void expect_verified(Settings settings) {
    for (const i64 width : {4, 8}) {
      for (const char* output : {"sum", "rows"}) {
        settings.insert(settings.end(), {{"key_bytes", width}, {"output", output}});
        EXPECT_TRUE(verifies(make_case("join", GetParam(), settings)));
      }
    }
  }
};
INSTANTIATE_TEST_SUITE_P(, Join,
                         ::testing::Values("auto", "linear_probing", "shared_memory", "radix", "sort_merge",
                                           "spilling", "host_partitioned", "cooperative", "cpu", "cpu_radix"),
                         variant_name);

TEST_P(Join, TakesEveryValueAsAKey) {
  for (const auto& [width, minimum] :
       {std::pair<i64, i64>{4, -2147483648}, {8, std::numeric_limits<i64>::min()}}) {
    // The payloads are the row numbers: 1*4 + 2*5 + 3*1 + 4*2 + 5*3 + 1*7.
    expect_answers({{"key_bytes", width},
                    {"build_key", inline_column({0, 1, -1, minimum, ~minimum})},
                    {"probe_key", inline_column({-1, minimum, ~minimum, 0, 1, 2, 0})}},
                   totals(6, 47));
  }
}

TEST_P(Join, DoesNotMistakeKeyZeroForAnEmptySlot) {
  expect_answers({{"build_key", inline_column({1, 5})}, {"probe_key", inline_column({0, 0, 5})}},
                 totals(1, 6));
}

TEST_P(Join, AgreesWithNestedLoopsOnRandomDuplicates) {
  std::mt19937_64 random(7);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  const auto draw = [&](std::size_t rows, i64 spread) {
    std::vector<i64> values(rows);
    for (i64& value : values) value = std::uniform_int_distribution<i64>(-spread, spread)(random);
    return values;
  };
  for (const auto& [width, spread] : {std::pair<i64, i64>{4, 2147483647}, {8, i64{1} << 62}}) {
    const auto build_keys = draw(300, 40);
    const auto build_payloads = draw(300, spread);
    const auto probe_keys = draw(500, 60);
    const auto probe_payloads = draw(500, spread);
    Totals expected;
    for (std::size_t b = 0; b < build_keys.size(); ++b) {
      for (std::size_t p = 0; p < probe_keys.size(); ++p) {
        if (build_keys[b] == probe_keys[p])
          expected += {1, static_cast<u64>(build_payloads[b]) * probe_payloads[p]};
      }
    }
    expect_answers({{"key_bytes", width},
                    {"build_key", inline_column(build_keys)},
                    {"build_payload", inline_column(build_payloads)},
                    {"probe_key", inline_column(probe_keys)},
                    {"probe_payload", inline_column(probe_payloads)}},
                   totals(expected.matches, expected.sum));
  }
}

TEST_P(Join, IsRightAtEdgeSizes) {
  constexpr i64 kTile = 8192;
  for (const auto& [build, probe] : {std::pair<i64, i64>{0, 0},
                                     {0, 9},
                                     {9, 0},
                                     {1, 1},
                                     {kTile - 1, kTile + 1},
                                     {kTile, kTile},
                                     {kTile + 1, kTile - 1},
                                     {2 * kTile + 1, 1}}) {
    expect_verified({{"build_rows", build}, {"probe_rows", probe}, {"match_rate", 0.75}});
  }
}

TEST_P(Join, IsRightForSkewedSortedAndStridedKeys) {
  const Settings sizes{{"build_rows", i64{30'000}}, {"probe_rows", i64{90'001}}};
  for (Settings shape : {Settings{{"zipf", 2.0}},
                         {{"keys", "sorted"}},
                         {{"keys", "strided"}},
                         {{"keys", "clustered"}, {"duplicates", i64{5}}},
                         {{"sentinel_rate", 0.4}},
                         {{"duplicates", i64{1200}}, {"match_rate", 0.002}},
                         {{"duplicates", i64{2}}}}) {
    shape.insert(shape.end(), sizes.begin(), sizes.end());
    expect_verified(shape);
  }
}

TEST_P(Join, WritesLongListsOfDuplicates) {
  for (const i64 duplicates : {64, 65, 3001})
    expect_verified({{"build_rows", i64{7000}},
                     {"duplicates", duplicates},
                     {"probe_rows", i64{70}},
                     {"match_rate", 0.9}});
}

TEST_P(Join, CountsMoreMatchesThanFit32Bits) {
  // The build side is small enough for every variant.
  const Outcome outcome = run_case(
      make_case("join", GetParam(),
                {{"build_rows", i64{7000}}, {"duplicates", i64{7000}}, {"probe_rows", i64{700'000}}}));
  ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
  EXPECT_EQ(outcome.answers.at("matches"), "4900000000");
}

class JoinWithALoadFactor : public VariantTest {};

INSTANTIATE_TEST_SUITE_P(, JoinWithALoadFactor, ::testing::Values("linear_probing", "cooperative", "cpu"),
                         variant_name);

TEST_P(JoinWithALoadFactor, EndsItsSearchForAbsentKeysWithOneSlotEmpty) {
  for (const i64 width : {4, 8}) {
    for (const char* output : {"sum", "rows"}) {
      const Outcome outcome = run_case(make_case("join", GetParam(),
                                                 {{"build_rows", i64{511}},
                                                  {"probe_rows", i64{999}},
                                                  {"load_factor", 1.0},
                                                  {"match_rate", 0.1},
                                                  {"key_bytes", width},
                                                  {"output", output}}));
      ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
      EXPECT_EQ(outcome.details.at("table_slots"), "512");
    }
  }
}

TEST_P(Join, ReportsTheRowsThatATooSmallOutputNeeds) {
  const Outcome outcome = run_case(make_case(
      "join", GetParam(),
      {{"build_rows", i64{100}}, {"probe_rows", i64{5000}}, {"output", "rows"}, {"output_rows", i64{1234}}}));
  EXPECT_EQ(outcome.status, Status::out_of_memory);
  EXPECT_THAT(outcome.message, ::testing::HasSubstr("needs 5000 rows"));
}

TEST(PerfectJoin, IsRightForDenseKeysAndRefusesOthersByName) {
  OPSWEEP_NEEDS_GPU();
  for (const i64 rows : {0, 1, 512, 513}) {
    for (const char* output : {"sum", "rows"}) {
      EXPECT_TRUE(verifies(make_case("join", "perfect",
                                     {{"build_rows", rows},
                                      {"probe_rows", i64{2001}},
                                      {"keys", "dense"},
                                      {"stride", i64{rows == 513 ? 3 : 1}},
                                      {"match_rate", 0.5},
                                      {"output", output},
                                      {"key_bytes", i64{rows == 1 ? 4 : 8}}})));
    }
  }
  const auto run = [](std::vector<i64> keys) {
    return run_case(make_case(
        "join", "perfect",
        {{"build_key", inline_column(std::move(keys))}, {"probe_key", inline_column({-2, -1, 1, 2})}}));
  };
  EXPECT_EQ(run({1, -1, 0}).answers, totals(2, 7));
  EXPECT_EQ(run({2, -2, 40}).answers, totals(2, 6));
  EXPECT_THAT(run({1, 1 << 30}).message, ::testing::HasSubstr("sparse"));
  EXPECT_THAT(run({1, 3, 3}).message, ::testing::HasSubstr("duplicates"));
}

TEST(MergeJoin, IsRightForSidesOfAnyRatioAndRefusesUnsortedOnes) {
  OPSWEEP_NEEDS_GPU();
  for (const auto& [build, probe] :
       {std::pair<i64, i64>{0, 5}, {5, 0}, {3, 9001}, {9001, 9001}, {90'001, 2500}}) {
    for (const i64 duplicates : {1, 100}) {
      for (const auto& [output, width] : {std::pair{"sum", i64{4}}, {"rows", i64{4}}, {"rows", i64{8}}}) {
        EXPECT_TRUE(verifies(make_case("join", "merge",
                                       {{"build_rows", build},
                                        {"probe_rows", probe},
                                        {"keys", "sorted"},
                                        {"stride", i64{7}},
                                        {"duplicates", duplicates},
                                        {"match_rate", 0.8},
                                        {"output", output},
                                        {"key_bytes", width}})));
      }
    }
  }
  const auto run = [](std::vector<i64> keys) {
    return run_case(
        make_case("join", "merge",
                  {{"build_key", inline_column({-5, 0, 3})}, {"probe_key", inline_column(std::move(keys))}}));
  };
  EXPECT_EQ(run({-9, -5, -5, 3, 4}).answers, totals(3, 17));
  EXPECT_THAT(run({3, -5}).message, ::testing::HasSubstr("those of probe are not"));
  // Each block of rows that the statistics are made from ascends.
  std::vector<i64> two_runs(1 << 21);
  std::fill_n(two_runs.begin(), 1 << 20, 3);
  EXPECT_EQ(run(two_runs).status, Status::unsupported);
}

TEST(RadixJoin, SharesOutThePartitionsThatDuplicatesCrowd) {
  OPSWEEP_NEEDS_GPU();
  for (const char* output : {"sum", "rows"}) {
    const Outcome outcome = run_case(make_case("join", "radix",
                                               {{"build_rows", i64{400'001}},
                                                {"probe_rows", i64{300'003}},
                                                {"sentinel_rate", 0.5},
                                                {"output", output}}));
    ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
    EXPECT_EQ(outcome.details.at("crowded_partitions"), "1");
  }
}

TEST(RadixJoin, IsRightWithEveryScatterInOneAndTwoPassesOnEitherModule) {
  OPSWEEP_NEEDS_GPU();
  for (const auto& folder : {modules(), portable_modules()}) {
    for (const char* scatter : {"direct", "reorder", "write_combining"}) {
      for (const i64 passes : {1, 2}) {
        // With 4 bits, a partition takes several rounds in so small a table.
        EXPECT_TRUE(verifies(make_case("join", "radix",
                                       {{"build_rows", i64{150'001}},
                                        {"probe_rows", i64{200'003}},
                                        {"scatter", scatter},
                                        {"passes", passes},
                                        {"radix_bits", 4 * passes},
                                        {"key_bytes", 4 * passes},
                                        {"shared_memory_limit", i64{48 << 10}}}),
                             folder));
      }
    }
  }
}

TEST(RadixJoin, IsRightForLargeInputsWhosePartitionsAreSizedBySampling) {
  OPSWEEP_NEEDS_GPU();

  for (const Settings& shape : {Settings{}, {{"zipf", 1.5}}, {{"keys", "sorted"}, {"duplicates", i64{60}}}}) {
    for (const char* scatter : {"direct", "reorder", "write_combining"}) {
      for (const i64 bits : {9, 12}) {
        Settings settings{{"build_rows", i64{9'000'001}},
                          {"probe_rows", i64{17'000'003}},
                          {"scatter", scatter},
                          {"radix_bits", bits}};
        settings.insert(settings.end(), shape.begin(), shape.end());
        EXPECT_TRUE(verifies(make_case("join", "radix", settings)));
      }
    }
  }
}

TEST(RadixJoin, RepeatsThePassesThatASampleMisleads) {
  OPSWEEP_NEEDS_GPU();
  // The sampled lines hold distinct keys, and every other row the same one.
  constexpr u64 kLineKeys = kSampleLineBytes / sizeof(i32);
  std::vector<i64> keys(1 << 23, 7);
  for (u64 sample = 0; sample < keys.size() / kLineKeys / kMaxSampleStride; ++sample) {
    std::iota(&keys[stratified_row(sample, kMaxSampleStride) * kLineKeys],
              &keys[stratified_row(sample, kMaxSampleStride) * kLineKeys] + kLineKeys, sample * kLineKeys);
  }
  const Value probe_keys = inline_column(keys);
  for (const auto& [scatter, payload_bytes] :
       {std::pair<const char*, i64>{"direct", 4}, {"reorder", 4}, {"write_combining", 4}, {"reorder", 8}}) {
    for (const i64 passes : {1, 2}) {
      const Outcome outcome = run_case(make_case("join", "radix",
                                                 {{"build_key", inline_column({5, 7, 100})},
                                                  {"probe_key", probe_keys},
                                                  {"payload_bytes", payload_bytes},
                                                  {"scatter", scatter},
                                                  {"passes", passes},
                                                  {"radix_bits", i64{6}}}));
      ASSERT_EQ(outcome.status, Status::ok) << scatter << ": " << outcome.message;
      EXPECT_EQ(std::stod(outcome.details.at("repeated_passes")), passes) << scatter;
    }
  }
}

TEST(JoinOnASmallerGpu, IsRightWithThePortableModules) {
  OPSWEEP_NEEDS_GPU();
  for (const char* variant : {"auto", "linear_probing", "shared_memory", "radix", "sort_merge"}) {
    for (const i64 duplicates : {1, 3}) {
      for (const char* output : {"sum", "rows"}) {
        EXPECT_TRUE(verifies(make_case("join", variant,
                                       {{"build_rows", i64{7001}},
                                        {"probe_rows", i64{50'001}},
                                        {"duplicates", duplicates},
                                        {"output", output},
                                        {"shared_memory_limit", i64{48 << 10}}}),
                             portable_modules()));
      }
    }
  }
}

TEST(JoinReference, CountsRowsThatCannotFitWithoutListingThem) {
  // Their checksum would take days.
  const Outcome outcome = run_case(make_case("join", "cpu",
                                             {{"build_rows", i64{1} << 22},
                                              {"duplicates", i64{1} << 22},
                                              {"probe_rows", i64{1} << 22},
                                              {"output", "rows"}}));
  EXPECT_EQ(outcome.status, Status::out_of_memory);
  EXPECT_THAT(outcome.message, ::testing::HasSubstr("needs 17592186044416 rows"));
}

TEST(JoinSettings, RefuseMoreKeysThanTheirLayoutHas) {
  EXPECT_NO_THROW(make_case("join", "cpu", {{"keys", "strided"}, {"build_rows", i64{65536}}}));
  EXPECT_THROW(make_case("join", "cpu", {{"keys", "strided"}, {"build_rows", i64{65537}}}), SettingError);
  EXPECT_THROW(
      make_case("join", "cpu", {{"keys", "strided"}, {"build_rows", i64{65536}}, {"match_rate", 0.5}}),
      SettingError);
}

}  // namespace
}  // namespace opsweep::testing
