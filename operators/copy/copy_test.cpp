#include "tests/support/cases.hpp"

namespace opsweep::testing {
namespace {

TEST(Copy, MovesEveryByteEachWayForEachKindOfMemory) {
  OPSWEEP_NEEDS_GPU();
  for (const Placement& placement : {placements::device, placements::pinned_copy, placements::host_copy,
                                     placements::unified_demand, placements::hybrid}) {
    for (const std::string direction : {"to_device", "from_device", "both"}) {
      for (const i64 bytes : {4, 3'000'004}) {
        const Outcome outcome = run_case(
            make_case("copy", "auto", {{"direction", direction}, {"bytes", bytes}}, {{"input", placement}}));
        ASSERT_EQ(outcome.status, Status::ok)
            << placement.name << " " << direction << ": " << outcome.message;
        EXPECT_EQ(outcome.answers.at("bytes"), std::to_string(direction == "both" ? 2 * bytes : bytes));
        EXPECT_TRUE(outcome.details.contains("allocation_ms"));
        EXPECT_EQ(outcome.details.contains("pinning_ms"), placement.memory == MemoryKind::pinned);
      }
    }
  }
}

TEST(Copy, MovesEveryByteWithAnyNumberOfCpuThreads) {
  for (const i64 threads : {1, 3}) {
    for (const i64 bytes : {4, 65'540, 1'000'004}) {
      EXPECT_EQ(
          run_case(make_case("copy", "cpu", {{"bytes", bytes}, {"threads", threads}})).answers.at("bytes"),
          std::to_string(bytes));
    }
  }
}

TEST(Copy, RefusesANodeThatIsAbsentAndAPartOfAWord) {
  EXPECT_EQ(run_case(make_case("copy", "cpu", {{"bytes", i64{64}}, {"target_node", i64{1023}}})).status,
            Status::unsupported);
  EXPECT_THROW(make_case("copy", "cpu", {{"bytes", i64{6}}}), SettingError);
}

}  // namespace
}  // namespace opsweep::testing
