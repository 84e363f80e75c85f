#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "harness/results/csv.hpp"
#include "harness/results/statistics.hpp"
#include "harness/results/tuning.hpp"
#include "tests/support/property.hpp"

namespace opsweep {
namespace {

using ::testing::HasSubstr;

/// The samples count, count - 1, …, 1: each is its own rank.
std::vector<double> ranks(std::size_t count) {
  std::vector<double> samples(count);
  std::iota(samples.rbegin(), samples.rend(), 1.0);
  return samples;
}

std::pair<double, double> interval_of(std::size_t count) {
  const SampleStatistics statistics = statistics_of(ranks(count));
  return {statistics.ci_low, statistics.ci_high};
}

TEST(Statistics, TheMedianOfAnEvenCountLiesBetweenTheMiddleTwo) {
  EXPECT_EQ(statistics_of({9, 1, 4}).median, 4);
  EXPECT_EQ(statistics_of({9, 1, 4, 2}).median, 3);
}

TEST(Statistics, TheIntervalHasTheRanksThatTheBinomialDistributionGives) {
  EXPECT_EQ(interval_of(8), std::pair(1.0, 8.0));
  EXPECT_EQ(interval_of(9), std::pair(2.0, 8.0));
  EXPECT_EQ(interval_of(10), std::pair(2.0, 9.0));
  EXPECT_EQ(interval_of(20), std::pair(6.0, 15.0));
  EXPECT_EQ(interval_of(100), std::pair(40.0, 61.0));
  EXPECT_EQ(interval_of(2000), std::pair(956.0, 1045.0));
}

TEST(Statistics, FewSamplesGetTheirWholeRange) {
  EXPECT_EQ(interval_of(1), std::pair(1.0, 1.0));
  EXPECT_EQ(interval_of(5), std::pair(1.0, 5.0));
}

TEST(Statistics, TheIntervalHoldsTheMedianAndLiesWithinTheSamples) {
  expect_property([] {
    const auto whole = *rc::gen::nonEmpty<std::vector<unsigned>>();
    const SampleStatistics s = statistics_of({whole.begin(), whole.end()});
    RC_ASSERT(s.min == std::ranges::min(whole));
    RC_ASSERT(std::ranges::is_sorted(std::vector<double>{s.min, s.ci_low, s.median, s.ci_high}));
    RC_ASSERT(s.ci_high <= std::ranges::max(whole));
  });
}

TEST(Csv, TextThatCouldBeAFormulaIsGuardedAndNumbersAreNot) {
  for (const std::string text : {"=1+1", "+1", "-1", "@A1", "'=1", "''-x"})
    EXPECT_EQ(csv_cell(text), "'" + text);
  for (const std::string text : {"", "'", "'a", "a=b", "pinned+direct"}) EXPECT_EQ(csv_cell(text), text);
  EXPECT_EQ(csv_cell(std::int64_t{-1}), "-1");
  EXPECT_EQ(csv_cell(-0.5), "-0.5");
}

TEST(Csv, SeparatorsAndQuotesAreQuotedOutsideTheGuard) {
  EXPECT_EQ(csv_cell("=f(\"a\",b)"), "\"'=f(\"\"a\"\",b)\"");
  EXPECT_EQ(csv_cell("a\rb"), "\"a\rb\"");
}

Row measured_scan() {
  return {{"a1",
           "sizes",
           "scan",
           "auto",
           {{"rows", std::int64_t{1000}}, {"repetitions", "auto"}, {"placement.input", "device"}}},
          {.phases = {{"total", {4, 1, 2}}, {"scan", {3, 0.5, 1}}},
           .answers = {{"sum", "-9223372036854775807"}},
           .details = {{"flags", "-O2"}, {"shift", "-3"}},
           .input_rows = 1000,
           .input_bytes = 4000,
           .stored_bytes = 4000,
           .gpu_input_bytes = 3000},
          {"node7", "H100", "GPU-1"}};
}

TEST(Csv, TheSummaryHasTheColumnsOfEveryCaseAndTimesOnlyWhereOk) {
  const Row scan = measured_scan();
  const Row join{{"b2",
                  "keys",
                  "join",
                  "radix",
                  {{"zipf", 0.5}, {"repetitions", std::int64_t{10}}, {"placement.build", "host+copy"}}},
                 {.status = Status::timeout, .message = "too slow, by far"}};
  EXPECT_EQ(
      summary_csv(std::vector{&scan, &join}),
      "case,benchmark,operator,variant,status,message,rows,zipf,placement.input,placement.build,"
      "repetitions,median_ms,min_ms,ci_low_ms,ci_high_ms,rows_per_s,gb_per_s,share_of_limit,"
      "input_rows,input_bytes,stored_bytes,gpu_input_bytes,flags,host,gpu,gpu_uuid,answer.sum,detail.flags,"
      "detail.shift\n"
      "a1,sizes,scan,auto,ok,,1000,,device,,3,2,1,1,4,500000,0.002,,1000,4000,4000,3000,,node7,H100,GPU-1,"
      "-9223372036854775807,'-O2,-3\n"
      "b2,keys,join,radix,timeout,\"too slow, by far\",,0.5,,host+copy,,,,,,,,,,,,,,,,,,,\n");
}

TEST(Csv, AnEmptyInputHasATimeButNoThroughput) {
  Row row = measured_scan();
  row.outcome.input_rows = row.outcome.input_bytes = 0;
  EXPECT_THAT(summary_csv(std::vector<const Row*>{&row}), HasSubstr(",3,2,1,1,4,,,,0,0,"));
}

TEST(Csv, AnUnverifiedCaseIsFlagged) {
  Row row = measured_scan();
  row.outcome.details["unverified"] = "it has no expect";
  row.outcome.conditions = {{.disturbance = "throttled"}};
  EXPECT_THAT(summary_csv(std::vector<const Row*>{&row}), HasSubstr(",unverified+disturbed,"));
}

TEST(Csv, CellsAreReadBackAsTheyWereWritten) {
  const std::string awkward = "a,\"b\"\r\n\"\"";
  using Lines = std::vector<std::vector<std::string>>;
  EXPECT_EQ(csv_lines("x,,\"\"\r\n\r\n" + csv_cell(awkward) + ",y"), (Lines{{"x", "", ""}, {awkward, "y"}}));
}

Row tuned(std::int64_t rows, std::int64_t block, double ms, Outcome outcome = {}) {
  if (outcome.status == Status::ok) outcome.phases = {{"total", {ms}}};
  return {{.settings = {{"rows", rows}, {"module", "mine.cu"}, {"defines.ITEMS", "4"}, {"block", block}}},
          outcome};
}

TEST(Tuning, TheFastestVerifiedSettingOfEachProblemWins) {
  const std::vector rows{tuned(10, 32, 5),
                         tuned(10, 64, 3),
                         tuned(10, 128, 1, {.details = {{"unverified", "no expect"}}}),
                         tuned(10, 256, 0, {.status = Status::wrong_result}),
                         tuned(20, 32, 7),
                         tuned(20, 64, 7),
                         tuned(30, 32, 1)};
  std::vector<const Row*> pointers;
  pointers.reserve(rows.size());
  for (const Row& row : rows) pointers.push_back(&row);
  const std::vector<BestSetting> best = best_settings(pointers, {"block"});
  ASSERT_EQ(best.size(), 2U);
  EXPECT_EQ(best[0].setting, (std::vector<Field>{{"block", std::int64_t{64}}}));
  EXPECT_EQ(best[0].candidates, 4);
  EXPECT_EQ(best[0].runner_up_ms, 5);
  EXPECT_EQ(best[1].row, pointers[4]);
  EXPECT_EQ(best[1].runner_up_ms, 7);
}

TEST(Csv, SamplesHaveALineForEachRepetitionAndPhase) {
  const Row row = measured_scan();
  EXPECT_EQ(samples_csv(std::vector{&row}),
            "case,repetition,phase,ms,sm_mhz,memory_mhz,throttle,other_processes,disturbed,round\n"
            "a1,0,total,4,,,,,,0\na1,1,total,1,,,,,,0\na1,2,total,2,,,,,,0\n"
            "a1,0,scan,3,,,,,,0\na1,1,scan,0.5,,,,,,0\na1,2,scan,1,,,,,,0\n");
}

}  // namespace
}  // namespace opsweep
