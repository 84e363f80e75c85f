#include <gmock/gmock.h>

#include "tests/support/key_shapes.hpp"

namespace opsweep::testing {
namespace {

constexpr std::array kOtherKinds{"semi", "anti", "left", "full"};

/// Checks every kind with both outputs. The widths take turns.
void expect_kinds_verified(const std::string& variant, const Settings& settings,
                           const Placements& placed = {}) {
  i64 width = 4;
  for (const std::string kind : kOtherKinds) {
    if (variant == "cooperative" && kind == "full") continue;
    for (const char* output : {"sum", "rows"}) {
      const Settings all =
          Settings{{"kind", kind}, {"output", output}, {"key_bytes", width}, {"repetitions", i64{1}}} +
          settings;
      EXPECT_TRUE(verifies(make_case("join", variant, all, placed)));
      width = 12 - width;
    }
    if (kind == "anti" || kind == "left") width = 12 - width;
  }
}

class JoinKinds : public VariantTest {};
INSTANTIATE_TEST_SUITE_P(, JoinKinds,
                         ::testing::Values("auto", "linear_probing", "shared_memory", "radix", "sort_merge",
                                           "spilling", "host_partitioned", "cooperative", "cpu", "cpu_radix"),
                         variant_name);

TEST_P(JoinKinds, GiveTheAnswersOfSql) {
  // The payloads are the row numbers. The pairs add 1*1 + 2*1 + 3*3 + 3*5.
  const Settings keys{{"build_key", inline_column({7, 7, 0, -2147483648, -2147483648})},
                      {"probe_key", inline_column({7, 2147483647, 0, 1, 0, 1})}};
  for (const auto& [kind, expected] : {std::pair{"inner", totals(4, 27)},
                                       {"semi", totals(3, 9)},
                                       {"anti", totals(3, 12)},
                                       {"left", totals(7, 27)},
                                       {"full", totals(9, 27)}}) {
    for (const char* output : {"sum", "rows"}) {
      const Outcome outcome =
          run_case(make_case("join", GetParam(), keys + Settings{{"kind", kind}, {"output", output}}));
      if (GetParam() == "cooperative" && std::string(kind) == "full") {
        EXPECT_THAT(outcome.message, ::testing::HasSubstr("two tables"));
      } else {
        EXPECT_EQ(outcome.answers, expected) << kind << " " << output << ": " << outcome.message;
      }
    }
  }
}

TEST_P(JoinKinds, AreRightAtEdgeSizes) {
  for (const auto& [build, probe] :
       {std::pair<i64, i64>{0, 0}, {0, 9}, {9, 0}, {1, 1}, {8191, 8193}, {8193, 8191}})
    expect_kinds_verified(GetParam(), {{"build_rows", build}, {"probe_rows", probe}, {"match_rate", 0.6}});
}

TEST_P(JoinKinds, AreRightForRepeatedAndSkewedKeys) {
  const Settings sizes{{"build_rows", i64{40'000}}, {"probe_rows", i64{50'001}}, {"match_rate", 0.5}};
  for (const Settings& shape : {Settings{{"zipf", 1.5}},
                                {{"duplicates", i64{2}}},
                                {{"sentinel_rate", 0.8}},
                                {{"duplicates", i64{40'000}}, {"probe_rows", i64{9}}},
                                {{"duplicates", i64{1200}}, {"match_rate", 0.001}}})
    expect_kinds_verified(GetParam(), sizes + shape);
}

TEST(JoinKindsOnOrderedKeys, AreRightWithoutHashing) {
  OPSWEEP_NEEDS_GPU();
  const Settings sorted{
      {"build_rows", i64{30'000}}, {"probe_rows", i64{20'001}}, {"match_rate", 0.5}, {"keys", "sorted"}};
  for (const i64 stride : {1, 3}) expect_kinds_verified("perfect", sorted + Settings{{"stride", stride}});
  for (const i64 duplicates : {1, 100})
    expect_kinds_verified("merge", sorted + Settings{{"duplicates", duplicates}});
}

TEST(JoinKindsOnASmallerGpu, AreRightInSeveralRoundsWithThePortableModules) {
  OPSWEEP_NEEDS_GPU();
  for (const char* kind : kOtherKinds) {
    for (const i64 width : {4, 8}) {
      EXPECT_TRUE(verifies(make_case("join", "radix",
                                     {{"kind", kind},
                                      {"key_bytes", width},
                                      {"output", "rows"},
                                      {"build_rows", i64{60'000}},
                                      {"probe_rows", i64{90'001}},
                                      {"match_rate", 0.5},
                                      {"radix_bits", i64{2}},
                                      {"shared_memory_limit", i64{48 << 10}}}),
                           portable_modules()));
    }
  }
}

TEST(JoinKindsOnHostData, AreRightInChunksAndInPlace) {
  OPSWEEP_NEEDS_GPU();
  for (const char* variant : {"linear_probing", "shared_memory", "radix", "sort_merge"}) {
    for (const Placement& input : {placements::pinned_copy, placements::pinned_direct}) {
      expect_kinds_verified(variant,
                            {{"build_rows", i64{30'000}},
                             {"probe_rows", i64{20'001}},
                             {"match_rate", 0.5},
                             {"duplicates", i64{input.chunked() ? 100 : 1}},
                             {"chunk_bytes", i64{50'000}}},
                            {{"build", input}, {"probe", input}});
    }
  }
}

TEST(JoinKindsUnderABudget, AreRightWhenAPartitionTakesSeveralRounds) {
  OPSWEEP_NEEDS_GPU();
  for (const Settings& shape :
       {Settings{}, {{"duplicates", i64{200'000}}, {"probe_rows", i64{6}}}, {{"sentinel_rate", 0.7}}}) {
    expect_kinds_verified("auto",
                          Settings{{"build_rows", i64{600'000}},
                                   {"probe_rows", i64{300'001}},
                                   {"match_rate", 0.5},
                                   {"device_memory_limit", i64{4} << 20}} +
                              shape,
                          {{"build", placements::pinned_copy},
                           {"probe", placements::pinned_copy},
                           {"output", placements::pinned_direct}});
  }
}

TEST(JoinKindsUnderABudget, ArePlannedWithinIt) {
  for (const char* kind : kOtherKinds) {
    for (i64 budget = 300 << 20; budget < i64{4} << 30; budget += budget / 16) {
      for (const i64 duplicates : {1, 2}) {
        const Case c = make_case("join", "auto",
                                 {{"kind", kind},
                                  {"build_rows", i64{1} << 24},
                                  {"duplicates", duplicates},
                                  {"device_memory_limit", budget}});
        EXPECT_LE(memory_needs(c).device, budget) << kind;
      }
    }
  }
}

}  // namespace
}  // namespace opsweep::testing
