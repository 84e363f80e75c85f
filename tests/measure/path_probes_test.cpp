#include "harness/measure/path_probes.hpp"

#include "harness/results/statistics.hpp"
#include "tests/support/cases.hpp"

namespace opsweep::testing {
namespace {

/// A case that brings a gigabyte to the GPU in 25 ms, which is 40 GB/s.
Outcome between(const Ceilings& before, const Ceilings& after) {
  Outcome outcome{.phases = {{"total", {25, 25}}}, .traffic = {.to_gpu = 1'000'000'000}};
  set_against_probes(outcome, before, after);
  return outcome;
}

TEST(Probes, ThatDifferMarkACaseAsDisturbedIfItUsesTheirPath) {
  const Outcome changed = between({.to_gpu = 38}, {.to_gpu = 48});
  EXPECT_EQ(changed.conditions.at(1).disturbance, "link_changed");
  EXPECT_EQ(changed.details.at("to_gpu_gb_per_s"), "48.00");
  EXPECT_EQ(between({.host_read = 90}, {.host_read = 60}).conditions.at(0).disturbance,
            "host_memory_changed");
  EXPECT_TRUE(between({.to_gpu = 48, .from_gpu = 20}, {.to_gpu = 46, .from_gpu = 50}).conditions.empty());
}

TEST(Probes, ReplaceTheCeilingsUnlessTheCaseHasBeatenThem) {
  const Ceilings kept{.to_gpu = 80};
  EXPECT_EQ(floor_ms_of(between({.to_gpu = 50}, {.to_gpu = 49}), kept), 20);
  EXPECT_EQ(floor_ms_of(between({.to_gpu = 100}, {.to_gpu = 100}), kept), 10);
  EXPECT_EQ(floor_ms_of(between({.to_gpu = 20}, {.to_gpu = 20}), kept), 12.5);
  EXPECT_EQ(floor_ms_of(between({}, {}), kept), 12.5);
}

TEST(Probes, AreTakenOnlyOfTheSharedPathsThatACaseUses) {
  const auto probed = [](const char* variant, const char* cache, Placement placement) {
    return run_case(
               make_case("scan", variant, {{"rows", i64{1000}}, {"cache", cache}}, {{"input", placement}}))
        .probed;
  };
  EXPECT_GT(probed("cpu", "cold", placements::cpu).host_read, 0);
  EXPECT_EQ(probed("cpu", "warm", placements::cpu), Ceilings{});
  OPSWEEP_NEEDS_GPU();
  EXPECT_GT(probed("auto", "warm", placements::pinned_direct).to_gpu, 0);
  EXPECT_EQ(probed("auto", "cold", placements::device), Ceilings{});
}

}  // namespace
}  // namespace opsweep::testing
