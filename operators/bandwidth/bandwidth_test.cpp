#include "tests/support/cases.hpp"

namespace opsweep::testing {
namespace {

class Bandwidth : public VariantTest {
 protected:
  static Case with(const Settings& settings) { return make_case("bandwidth", GetParam(), settings); }
};
INSTANTIATE_TEST_SUITE_P(, Bandwidth, ::testing::Values("auto", "cpu"), variant_name);

TEST_P(Bandwidth, MakesEveryKindOfAccessAtEdgeSizes) {
  for (const char* pattern : {"sequential", "random"}) {
    for (const char* access : {"read", "write", "cas", "add"}) {
      for (const i64 item_bytes : {4, 8, 16}) {
        for (const auto& [bytes, alignment] : {std::pair<i64, const char*>{item_bytes, "aligned"},
                                               {32 << 10, "aligned"},
                                               {100'016, "misaligned"}}) {
          EXPECT_TRUE(verifies(with({{"pattern", pattern},
                                     {"access", access},
                                     {"item_bytes", item_bytes},
                                     {"bytes", bytes},
                                     {"alignment", alignment},
                                     {"accesses", i64{5003}},
                                     {"reuse", i64{2}}})));
        }
      }
    }
  }
}

TEST_P(Bandwidth, SwapsEachWordOnceHoweverOftenItIsDrawn) {
  const Outcome outcome = run_case(
      with({{"pattern", "random"}, {"access", "cas"}, {"bytes", i64{800}}, {"accesses", i64{50'000}}}));
  EXPECT_EQ(outcome.answers.at("swaps"), "100");
}

TEST_P(Bandwidth, CountsTheBytesAccessedNotTheBuffers) {
  const Outcome random =
      run_case(with({{"pattern", "random"}, {"bytes", i64{1} << 20}, {"accesses", i64{1000}}}));
  EXPECT_EQ(random.input_rows, 1000);
  EXPECT_EQ(random.input_bytes, 8000);
  EXPECT_EQ(
      run_case(with({{"access", "write"}, {"bytes", i64{1600}}, {"alignment", "misaligned"}})).input_bytes,
      1584);
}

TEST(BandwidthOnGpu, GivesEachWarpAStretchOfAnyLength) {
  OPSWEEP_NEEDS_GPU();
  for (const i64 warp_bytes : {512, 1536, 1 << 20}) {
    for (const char* access : {"read", "write", "cas", "add"}) {
      EXPECT_TRUE(verifies(make_case("bandwidth", "auto",
                                     {{"access", access},
                                      {"bytes", i64{100'016}},
                                      {"alignment", "misaligned"},
                                      {"warp_bytes", warp_bytes}})));
    }
  }
}

TEST(BandwidthOnGpu, SharesAccessesAmongAnyNumberOfThreads) {
  OPSWEEP_NEEDS_GPU();
  for (const i64 threads : {2, 3, 17, 32}) {
    for (const char* access : {"read", "add"}) {
      const Case c = make_case("bandwidth", "auto",
                               {{"pattern", "random"},
                                {"access", access},
                                {"bytes", i64{80'000}},
                                {"accesses", i64{1001}},
                                {"sharing_threads", threads},
                                {"alignment", "misaligned"}});
      EXPECT_EQ(run_case(c, portable_modules()).input_bytes, 1001 * threads * 8) << threads << " " << access;
    }
  }
}

TEST(BandwidthOnGpu, WritesInPlaceAndReadsThroughAnyPlacement) {
  OPSWEEP_NEEDS_GPU();
  for (const Placement& placement : {placements::pinned_direct, placements::unified_demand,
                                     placements::unified_mapped, placements::hybrid, placements::host_copy}) {
    for (const std::string access : {"read", "write", "cas", "add"}) {
      const Outcome outcome = run_case(make_case(
          "bandwidth", "auto",
          {{"pattern", "random"}, {"access", access}, {"bytes", i64{4} << 20}, {"accesses", i64{2000}}},
          {{"input", placement}}));
      EXPECT_EQ(outcome.status, placement.chunked() && access != "read" ? Status::unsupported : Status::ok)
          << placement.name << " " << access << ": " << outcome.message;
    }
  }
}

TEST(BandwidthSettings, RefuseABufferThatDoesNotHoldWholeAccesses) {
  EXPECT_THROW(make_case("bandwidth", "cpu", {{"bytes", i64{24}}}), SettingError);
  EXPECT_THROW(make_case("bandwidth", "auto",
                         {{"bytes", i64{64}}, {"pattern", "random"}, {"sharing_threads", i64{9}}}),
               SettingError);
}

}  // namespace
}  // namespace opsweep::testing
