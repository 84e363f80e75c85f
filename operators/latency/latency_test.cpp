#include "tests/support/cases.hpp"

namespace opsweep::testing {
namespace {

class Latency : public VariantTest {
 protected:
  static Outcome chase(const char* order, i64 bytes, i64 steps) {
    return run_case(make_case("latency", GetParam(),
                              {{"order", order}, {"bytes", bytes}, {"stride", i64{24}}, {"steps", steps}}));
  }
};
INSTANTIATE_TEST_SUITE_P(, Latency, ::testing::Values("auto", "cpu"), variant_name);

TEST_P(Latency, FollowsTheStrideAndWraps) {
  EXPECT_EQ(chase("stride", 100, 6).answers.at("sum"), std::to_string(24 + 48 + 72 + 0 + 24 + 48));
  EXPECT_EQ(chase("stride", 24, 5).answers.at("sum"), "0");
}

TEST_P(Latency, VisitsEveryNodeOnceALapInRandomOrder) {
  EXPECT_EQ(chase("random", 24 * 1000, 2000).answers.at("sum"), std::to_string(2 * 24 * 999 * 1000 / 2));
  EXPECT_NE(chase("random", 24 * 1000, 100).answers.at("sum"),
            chase("stride", 24 * 1000, 100).answers.at("sum"));
}

TEST_P(Latency, ReportsTheTimeOfOneAccess) {
  const Outcome outcome = chase("random", 1 << 20, 4096);
  EXPECT_EQ(outcome.input_rows, 4096);
  EXPECT_TRUE(outcome.details.contains("ns_per_access"));
  EXPECT_TRUE(outcome.details.contains("cycles_per_access"));
}

TEST(LatencyOnGpu, CanLoadPastTheFirstCache) {
  OPSWEEP_NEEDS_GPU();
  EXPECT_TRUE(verifies(make_case("latency", "auto", {{"bytes", i64{4096}}, {"first_cache", "l2"}}),
                       portable_modules()));
}

TEST(LatencySettings, RefuseAStrideThatHoldsNoPointerOrExceedsTheRange) {
  EXPECT_THROW(make_case("latency", "cpu", {{"stride", i64{12}}}), SettingError);
  EXPECT_THROW(make_case("latency", "cpu", {{"bytes", i64{64}}}), SettingError);
}

}  // namespace
}  // namespace opsweep::testing
