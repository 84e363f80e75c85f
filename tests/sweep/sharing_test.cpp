#include "harness/sweep/sharing.hpp"

#include <gtest/gtest.h>

#include "harness/sweep/calibration.hpp"

namespace opsweep {
namespace {

Case scan(std::int64_t rows, const char* variant = "auto", Placement placement = placements::device) {
  return built_in_case("scan", variant).set("rows", rows).place("input", placement).resolve();
}

Case copy(std::int64_t bytes, Placement placement) {
  return built_in_case("copy", "auto").set("bytes", bytes).place("input", placement).resolve();
}

TEST(Sharing, VariantsAndPlacementsOfOneProblemStayTogetherWithOrWithoutData) {
  const Case small = scan(10);
  const Case large = scan(1 << 30);
  const Case on_cpu = scan(10, "cpu");
  const Case pinned = scan(10, "cub", placements::pinned_direct);
  const Case from_pinned = copy(1024, placements::pinned_copy);
  const Case from_host = copy(1024, placements::host_copy);
  const Case longer = copy(2048, placements::host_copy);
  EXPECT_EQ(
      groups_of(Cases{&small, &large, &on_cpu, &from_pinned, &longer, &pinned, &from_host}),
      (std::vector<Cases>{{&large}, {&small, &on_cpu, &pinned}, {&from_pinned, &from_host}, {&longer}}));
}

TEST(Sharing, OneLargeCaseWeighsAsMuchAsSeveralSmallOnes) {
  const Case a = scan(1);
  const Case b = scan(2);
  const Case large = scan(1 << 30);
  const Case c = scan(3);
  const Cases all{&a, &b, &large, &c};
  EXPECT_EQ(share_of(all, {0, 2}), Cases{&large});
  EXPECT_EQ(share_of(all, {1, 2}), (Cases{&a, &b, &c}));
  EXPECT_EQ(share_of(all, {4, 5}), Cases{});
}

TEST(Sharing, OnlyWorkThatStaysOnItsGpuMayOverlap) {
  EXPECT_FALSE(needs_whole_machine(scan(10)));
  EXPECT_FALSE(needs_whole_machine(built_in_case("join", "auto").resolve()));
  EXPECT_TRUE(needs_whole_machine(scan(10, "cpu")));
  EXPECT_TRUE(needs_whole_machine(scan(10, "auto", placements::unified_demand)));
  EXPECT_TRUE(needs_whole_machine(built_in_case("noop", "auto").set("launch", "back_to_back").resolve()));
}

}  // namespace
}  // namespace opsweep
