#include <gmock/gmock.h>

#include "tests/support/user_files.hpp"

namespace opsweep::testing {
namespace {

/// The case's counters, with bytes as multiples of its stored bytes. Empty where they may not be read.
std::map<std::string, double> counted(const std::string& keys) {
  const Outcome outcome = run_benchmark("counters: true, " + keys);
  EXPECT_EQ(outcome.status, Status::ok) << outcome.message;
  EXPECT_EQ(outcome.counters.size(), 3);
  std::map<std::string, double> values;
  for (const auto& [name, text] : outcome.counters) {
    EXPECT_EQ(text.empty(), outcome.message.starts_with("no counters: "));
    if (!text.empty())
      values[name] = std::stod(text) / (name.ends_with("bytes") ? outcome.stored_bytes.value() : 1);
  }
  return values;
}

TEST(Counters, AgreeWithTrafficThatIsKnown) {
  OPSWEEP_NEEDS_GPU();
  const std::string scan = "operator: scan, rows: 2^26, cache: cold, ";
  const auto resident = counted(scan);
  if (resident.empty()) GTEST_SKIP() << "the counters may not be read here";
  EXPECT_NEAR(resident.at("dram_bytes"), 1, 0.05);
  EXPECT_NEAR(resident.at("link_bytes"), 0, 0.01);
  EXPECT_NEAR(counted(scan + "value_bits: 13, encoding: packed").at("dram_bytes"), 1, 0.05);
  // The link also carries its packets' headers, and the requests for what is read.
  const auto in_place = counted(scan + "placement: pinned+direct");
  EXPECT_NEAR(in_place.at("link_bytes"), 1.15, 0.15);
  EXPECT_NEAR(in_place.at("dram_bytes"), 0, 0.05);
  EXPECT_NEAR(counted(scan + "placement: pinned+copy").at("link_bytes"), 1.15, 0.15);
  EXPECT_GT(counted("operator: scan, rows: 2^18, reuse: 50").at("l2_hit_rate"),
            resident.at("l2_hit_rate") + 0.5);
}

TEST(Counters, ChangeACaseOnlyWhereTheyAreRead) {
  const Experiment experiment =
      read_benchmark("operator: scan, variant: [auto, cpu], counters: [false, True]");
  EXPECT_EQ(column_of(experiment, "counters"), "- true -");
  EXPECT_EQ(experiment.cases.front().id(), read_benchmark("operator: scan").cases.front().id());
}

}  // namespace
}  // namespace opsweep::testing
