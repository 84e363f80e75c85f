#include "harness/results/ceilings.hpp"

#include <gmock/gmock.h>

#include "harness/results/csv.hpp"
#include "harness/results/statistics.hpp"
#include "harness/sweep/remedies.hpp"

namespace opsweep {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::uint64_t kGb = 1'000'000'000;
constexpr Ceilings kCeilings{
    .device_read = 1000, .device_write = 500, .to_gpu = 50, .from_gpu = 25, .host_read = 150};

TEST(LeastTime, AddsReadsToWritesInGpuMemoryAndOverlapsPaths) {
  EXPECT_EQ(floor_ms({.device_read = kGb, .device_written = kGb}, kCeilings), 3);
  EXPECT_EQ(floor_ms({.device_read = kGb, .to_gpu = kGb, .from_gpu = kGb}, kCeilings), 40);
  EXPECT_EQ(floor_ms({.read_by_either = kGb}, kCeilings), 5);
}

TEST(LeastTime, IsUnknownWithoutTrafficOrACeiling) {
  EXPECT_FALSE(floor_ms({}, kCeilings));
  EXPECT_FALSE(floor_ms({.host_read = kGb, .host_written = 1}, kCeilings));
}

TEST(ShareOfLimit, IsFlaggedAboveTheCeilingUnlessThatIsExplained) {
  Outcome outcome{.phases = {{"total", {2}}}, .floor_ms = 2.05};
  EXPECT_EQ(timing_of(outcome)->flags(), "");
  outcome.floor_ms = 3;
  EXPECT_EQ(timing_of(outcome)->share_of_limit, 1.5);
  EXPECT_EQ(timing_of(outcome)->flags(), "above_limit");
  outcome.details["untuned"];
  EXPECT_EQ(timing_of(outcome)->flags(), "untuned+above_limit");
  outcome.details.clear();
  outcome.traffic.may_be_less = true;
  EXPECT_EQ(timing_of(outcome)->flags(), "");
}

TEST(DisturbedSamples, AreFlaggedAndKept) {
  const Row row{{.id = "a"},
                {.phases = {{"total", {1, 9}}},
                 .conditions = {{1980, 2619, 0, "none", ""}, {1200, 2619, {}, "power_cap", "throttled"}}}};
  EXPECT_THAT(samples_csv(std::vector{&row}),
              HasSubstr("a,0,total,1,1980,2619,none,0,,0\na,1,total,9,1200,2619,power_cap,,throttled,0\n"));
  EXPECT_EQ(timing_of(row.outcome)->flags(), "disturbed");
  EXPECT_EQ(timing_of(row.outcome)->ms.median, 5);
}

TEST(Remedies, NameTheOneThingThatIsTooOldOrMissing) {
  EXPECT_THAT(remedies_for({"13.0", "13.0", "7.5", 75}), ElementsAre());
  EXPECT_THAT(remedies_for({"12.9", "12.10", "10.0", 70}), ElementsAre());
  EXPECT_THAT(remedies_for({"13.0", {}, {}, 75}), ElementsAre(HasSubstr("no NVIDIA driver")));
  EXPECT_THAT(remedies_for({"13.0", "13.0", {}, 75}), ElementsAre(HasSubstr("offers no GPU")));
  EXPECT_THAT(remedies_for({"13.1", "13.0", "9.0", 75}), ElementsAre(HasSubstr("Update the driver")));
  EXPECT_THAT(remedies_for({"13.0", "13.0", "7.0", 75}), ElementsAre(HasSubstr("Rebuild with CUDA 12.8")));
}

}  // namespace
}  // namespace opsweep
