#include <gmock/gmock.h>

#include "harness/cuda/error.hpp"
#include "tests/support/key_shapes.hpp"

namespace opsweep::testing {
namespace {

Settings row_shape(i64 key_bytes, i64 payload_bytes, i64 build_payloads, i64 probe_payloads) {
  return {{"key_bytes", key_bytes},
          {"payload_bytes", payload_bytes},
          {"build_payloads", build_payloads},
          {"probe_payloads", probe_payloads},
          {"output", "rows"},
          {"repetitions", i64{1}}};
}

/// Every pair of widths, with none, one, an odd number and the most payloads on either side.
const std::vector<Settings> kRowShapes{row_shape(4, 4, 2, 2), row_shape(8, 4, 3, 1), row_shape(4, 8, 1, 8),
                                       row_shape(8, 8, 1, 0), row_shape(4, 4, 0, 1), row_shape(8, 8, 8, 3),
                                       row_shape(4, 8, 0, 0), row_shape(4, 4, 1, 5), row_shape(4, 4, 1, 1)};

Case wide_case(const std::string& variant, const Settings& settings, const Placements& placed = {}) {
  const bool are_given = std::ranges::count(settings, "build_key", &Settings::value_type::first) != 0;
  const Settings keys = variant == "perfect" && !are_given ? Settings{{"keys", "dense"}} : Settings{};
  return make_case("join", variant, keys + settings, placed);
}

/// Checks every kind with both outputs and both ways of materialising. The shapes of rows take turns, and
/// each call goes on where the last has stopped.
class WideJoin : public VariantTest {
 protected:
  void expect_verified(const Settings& settings, const Placements& placed = {}) {
    for (const char* kind : {"inner", "semi", "anti", "left", "full"}) {
      for (const char* output : {"rows", "sum"}) {
        for (const char* materialise : {"move", "gather"}) {
          const Settings choices{{"kind", kind}, {"output", output}, {"materialise", materialise}};
          EXPECT_TRUE(verifies(
              wide_case(GetParam(), kRowShapes[turn_++ % kRowShapes.size()] + choices + settings, placed)));
        }
      }
    }
  }

 private:
  std::size_t turn_ = 0;
};
INSTANTIATE_TEST_SUITE_P(, WideJoin,
                         ::testing::Values("auto", "linear_probing", "perfect", "radix", "spilling", "cpu",
                                           "cpu_radix"),
                         variant_name);

TEST_P(WideJoin, SumsTheFirstPayloadsAndCountsNoneAsZero) {
  const Settings given{{"build_key", inline_column({7, 0, -3})},
                       {"build_payload", inline_column({i64{1} << 40, -2, 5})},
                       {"build_payload2", inline_column({9, 9, 9})},
                       {"probe_key", inline_column({0, 7, 7, 1})},
                       {"probe_payload", inline_column({10, 1, 2, 100})},
                       {"payload_bytes", i64{8}}};
  for (const auto& [settings, expected] : {std::pair{Settings{}, totals(3, (i64{3} << 40) - 20)},
                                           {{{"kind", "full"}}, totals(5, (i64{3} << 40) - 20)},
                                           {{{"kind", "anti"}}, totals(1, 100)},
                                           {{{"build_payloads", i64{0}}}, totals(3, 0)},
                                           {{{"kind", "semi"}, {"probe_payloads", i64{0}}}, totals(3, 0)}}) {
    for (const char* output : {"sum", "rows"}) {
      const Outcome outcome =
          run_case(make_case("join", GetParam(), given + settings + Settings{{"output", output}}));
      EXPECT_EQ(outcome.answers, expected) << output << ": " << outcome.message;
    }
  }
}

TEST_P(WideJoin, IsRightAtEdgeSizes) {
  for (const auto& [build, probe] :
       {std::pair<i64, i64>{0, 0}, {0, 9}, {9, 0}, {1, 1}, {4095, 4097}, {4097, 4095}})
    expect_verified({{"build_rows", build}, {"probe_rows", probe}, {"match_rate", 0.6}});
}

TEST_P(WideJoin, IsRightForOrderedRepeatedAndSkewedKeys) {
  const Settings sizes{{"build_rows", i64{20'000}}, {"probe_rows", i64{25'001}}, {"match_rate", 0.5}};
  for (const Settings& shape : {Settings{{"zipf", 1.5}}, {{"keys", "sorted"}, {"stride", i64{3}}}})
    expect_verified(sizes + shape);
  if (GetParam() == "perfect") return;
  for (const Settings& shape : {Settings{{"duplicates", i64{2}}},
                                {{"sentinel_rate", 0.8}},
                                {{"duplicates", i64{20'000}}, {"probe_rows", i64{5}}},
                                {{"duplicates", i64{1200}}, {"match_rate", 0.001}}})
    expect_verified(sizes + shape);
}

TEST_P(WideJoin, IsRightForTheExtremeKeys) {
  for (const i64 width : {4, 8}) {
    const i64 max = std::numeric_limits<i64>::max() >> (64 - 8 * width);
    const Value build =
        GetParam() == "perfect" ? inline_column({max, max - 2}) : inline_column({max, 0, -max - 1, -1});
    expect_verified({{"key_bytes", width},
                     {"build_key", build},
                     {"probe_key", inline_column({-max - 1, max, 0, 1, max})}});
  }
}

TEST_P(WideJoin, IsRightInChunksAndInPlace) {
  if (GetParam().starts_with("cpu")) GTEST_SKIP() << "it has no placements";
  const Settings sizes{{"build_rows", i64{6000}},
                       {"probe_rows", i64{7001}},
                       {"match_rate", 0.5},
                       {"chunk_bytes", i64{20'000}},
                       {"reuse", i64{2}}};
  expect_verified(sizes + Settings{{"reuse", i64{1}}},
                  {{"build", placements::pinned_copy}, {"probe", placements::host_staged}});
  expect_verified(sizes, {{"build", placements::pinned_direct},
                          {"probe", placements::pinned_direct},
                          {"probe.key", placements::pinned_copy},
                          {"output", placements::pinned_direct}});
}

TEST(WideRadixJoin, IsRightInTwoPassesAndSeveralRoundsWithEitherModules) {
  OPSWEEP_NEEDS_GPU();
  const Settings small_gpu{{"build_rows", i64{30'000}},
                           {"probe_rows", i64{40'001}},
                           {"match_rate", 0.5},
                           {"kind", "full"},
                           {"shared_memory_limit", i64{48 << 10}}};
  for (const Settings& knobs :
       {Settings{{"radix_bits", i64{2}}, {"materialise", "move"}},
        {{"radix_bits", i64{11}}, {"materialise", "move"}},
        {{"radix_bits", i64{8}}, {"scatter_block", i64{128}}, {"materialise", "gather"}}}) {
    for (std::size_t i = 0; i < kRowShapes.size(); ++i)
      EXPECT_TRUE(verifies(wide_case("radix", kRowShapes[i] + small_gpu + knobs),
                           i % 2 == 0 ? modules() : portable_modules()));
  }
}

TEST(WideAutoJoin, IsRightWhenItSpillsInSeveralRounds) {
  OPSWEEP_NEEDS_GPU();
  const Settings budget{{"build_rows", i64{100'000}},
                        {"probe_rows", i64{60'001}},
                        {"match_rate", 0.5},
                        {"device_memory_limit", i64{2} << 20}};
  for (const Settings& shape : {Settings{{"kind", "inner"}},
                                {{"kind", "full"}, {"sentinel_rate", 0.7}},
                                {{"kind", "left"}, {"duplicates", i64{50'000}}, {"probe_rows", i64{4}}}}) {
    const Outcome outcome = run_case(wide_case("auto", row_shape(4, 8, 3, 2) + budget + shape,
                                               {{"build", placements::pinned_copy},
                                                {"probe", placements::pinned_copy},
                                                {"output", placements::pinned_direct}}));
    ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
    EXPECT_GT(std::stoi(outcome.details.at("spill_rounds")), 1);
  }
}

TEST(WideAutoJoin, GathersFromTheHostOnlyIfASampleFindsFewMatches) {
  OPSWEEP_NEEDS_GPU();
  for (const auto& [match_rate, way] : {std::pair{0.0, "gather"}, {0.5, "move"}}) {
    const Settings sizes{
        {"build_rows", i64{1} << 17}, {"probe_rows", i64{1} << 17}, {"match_rate", match_rate}};
    const Outcome outcome =
        run_case(wide_case("auto", row_shape(4, 8, 8, 1) + sizes,
                           {{"build", placements::pinned_direct}, {"build.key", placements::device}}));
    ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
    EXPECT_EQ(outcome.details.at("build_materialise"), way);
    EXPECT_NEAR(std::stod(outcome.details.at("estimated_pairs")) / (1 << 17), match_rate, 0.07);
  }
}

TEST(WideAutoJoin, PlansBySizeAndPlacement) {
  const auto plans = [](i64 build_bits, const Settings& settings = {}, const Placements& placed = {}) {
    const Settings sizes{{"build_rows", i64{1} << build_bits}, {"probe_rows", i64{1} << 28}};
    Details details = planned_details(wide_case("auto", row_shape(4, 4, 2, 2) + sizes + settings, placed));
    return details["algorithm"] + " " + details["build_materialise"];
  };
  EXPECT_EQ(plans(27), "radix sampled");
  EXPECT_EQ(plans(27, {{"materialise", "gather"}}), "radix gather");
  EXPECT_EQ(plans(14), "linear_probing move");
  EXPECT_EQ(plans(20), "radix sampled");
  EXPECT_EQ(plans(14, {}, {{"table", placements::pinned_direct}}), "linear_probing gather");
  EXPECT_EQ(plans(26, {{"keys", "sorted"}}), "perfect gather");
  EXPECT_EQ(plans(26, {}, {{"build", placements::pinned_direct}, {"probe", placements::pinned_copy}}),
            "linear_probing move");
  EXPECT_EQ(plans(26, {{"probe_rows", i64{1000}}},
                  {{"build", placements::pinned_direct}, {"probe", placements::pinned_copy}}),
            "linear_probing gather");
  // The table would fit, but not the build side's payloads, and gathering them all over the link takes
  // seconds.
  EXPECT_EQ(plans(26, {{"device_memory_limit", i64{1280} << 20}},
                  {{"build", placements::pinned_direct},
                   {"probe", placements::pinned_copy},
                   {"output", placements::pinned_direct}}),
            "spilling ");
}

TEST(WideAutoJoin, IsPlannedWithinItsBudget) {
  const Placements on_host{{"build", placements::pinned_copy},
                           {"probe", placements::pinned_direct},
                           {"output", placements::pinned_direct}};
  for (const Settings& shape : kRowShapes) {
    for (i64 budget = 32 << 20; budget < i64{4} << 30; budget += budget / 3) {
      for (const Settings& keys : {Settings{}, {{"duplicates", i64{2}}, {"kind", "full"}}}) {
        const Settings sizes{{"build_rows", i64{1} << 24}, {"device_memory_limit", budget}};
        EXPECT_LE(memory_needs(wide_case("auto", shape + keys + sizes, on_host)).device, budget);
      }
    }
  }
}

TEST(WideRows, AreRefusedByTheOtherVariants) {
  for (const char* variant : {"shared_memory", "sort_merge", "host_partitioned", "cooperative"}) {
    EXPECT_THAT([&] { planned_details(wide_case(variant, row_shape(4, 8, 1, 1))); },
                ::testing::ThrowsMessage<Unsupported>(::testing::HasSubstr("takes one payload a side")));
  }
}

TEST(WideRows, AreVerifiedInEveryPayloadAndInTheirOrder) {
  const auto checksum = [](const Settings& change) {
    const Settings given{{"build_key", inline_column({1, 2})},      {"probe_key", inline_column({2})},
                         {"build_payload2", inline_column({3, 4})}, {"build_payload3", inline_column({5, 6})},
                         {"probe_payload8", inline_column({7})},    {"output", "rows"}};
    const Case c = make_case("join", "cpu", given + change);
    const Operator& join = *c.description().implementation;
    return join.reference(c, join.inputs(c)).checksum_output(c, join.inputs(c));
  };
  EXPECT_EQ(checksum({}), checksum({{"build_payload3", inline_column({0, 6})}}));
  EXPECT_NE(checksum({}), checksum({{"build_payload3", inline_column({5, 0})}}));
  EXPECT_NE(checksum({}), checksum({{"probe_payload8", inline_column({8})}}));
  EXPECT_NE(checksum({}),
            checksum({{"build_payload2", inline_column({3, 6})}, {"build_payload3", inline_column({5, 4})}}));
}

}  // namespace
}  // namespace opsweep::testing
