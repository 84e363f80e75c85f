#include "harness/measure/sample_log.hpp"

#include <gtest/gtest.h>

namespace opsweep::testing {
namespace {

TEST(SampleLog, GivesAPhaseNoTimeInARepetitionThatSkipsIt) {
  SampleLog log(nullptr, false);
  log.add({{"total", 3}, {"sort", 3}}, {}, false);
  log.add({{"total", 6}, {"partition", 2}, {"sort", 4}}, {}, false);
  log.add({{"total", 5}, {"sort", 5}}, {}, false);
  Outcome outcome;
  log.move_to(outcome);

  std::map<std::string, std::vector<double>> times;
  for (const auto& [phase, ms] : outcome.phases) times[phase] = ms;
  EXPECT_EQ(times, (decltype(times){{"total", {3, 6, 5}}, {"sort", {3, 4, 5}}, {"partition", {0, 2, 0}}}));
}

}  // namespace
}  // namespace opsweep::testing
