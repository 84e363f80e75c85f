// The shipped modules, of both versions.
#include <gmock/gmock.h>

#include <fmt/core.h>

#include "tests/support/user_files.hpp"

namespace opsweep::testing {
namespace {

const std::map<std::string, std::string> kSweeps{
    {"scan",
     "rows: [0, 33, 300007], value_bytes: [1, 2, 4, 8], output: [sum, bitmap, values, values_unordered, "
     "row_ids]"},
    {"join",
     "build_rows: [0, 5003], probe_rows: 300007, key_bytes: [4, 8], duplicates: [1, 3], match_rate: 0.7, "
     "output: [sum, rows]"},
    {"group_by", "rows: 300007, groups: [1, 1000, 300007], key_bytes: [4, 8]"},
    {"prefix_sum", "rows: [0, 257, 300007], value_bytes: [4, 8]"},
    {"partition", "rows: [0, 300007], key_bytes: [4, 8], fanout: [2, 65536], by: [key, hash]"},
    {"sort", "rows: [0, 300007], payload_bytes: [0, 4]"},
    {"top_k", "rows: [0, 100003], key_bytes: [4, 8], k: [1, 1000, 200000], zipf: [0, 1.5]"},
    {"tpch_q6", "scale_factor: [0, 0.05]"}};

Experiment sweep_of(const std::string& name, const std::filesystem::path& module, const std::string& more) {
  return read_benchmark(fmt::format("operator: {}, module: '{}', cache: warm, {}, {}", name,
                                    example(module).string(), kSweeps.at(name), more));
}

class Template : public ::testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, Template,
                         ::testing::Values("scan", "join", "group_by", "prefix_sum", "partition", "sort",
                                           "top_k", "tpch_q6"),
                         variant_name);

TEST_P(Template, IsRightInEverySettingOfItsExperiment) {
  OPSWEEP_NEEDS_GPU();
  const std::string size = GetParam() == "join"      ? "probe_rows=100003"
                           : GetParam() == "tpch_q6" ? "scale_factor=0.02"
                                                     : "rows=100003";
  EXPECT_TRUE(all_verify(read_experiment(example("templates") / (GetParam() + ".yaml"),
                                         operator_descriptions(), {size, "repetitions=2"})));
}

TEST_P(Template, IsRightForEveryWidthAndOutputWholeAndInChunks) {
  OPSWEEP_NEEDS_GPU();
  EXPECT_TRUE(
      all_verify(sweep_of(GetParam(), "templates/" + GetParam() + ".cu",
                          "placement: [device, pinned+copy], chunk_bytes: 100k, encoding: [plain, packed]")));
}

class FirstVersion : public ::testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, FirstVersion,
                         ::testing::Values("scan", "join", "group_by", "prefix_sum", "partition"),
                         variant_name);

TEST_P(FirstVersion, StillMeetsItsContract) {
  const Experiment sweep =
      sweep_of(GetParam(), "version1/" + GetParam() + ".cu",
               "grid: [auto, 7], placement: [device, pinned+copy], together: [grid, placement]");
  EXPECT_THAT(sweep.warnings, ::testing::IsEmpty());
  OPSWEEP_NEEDS_GPU();
  EXPECT_TRUE(all_verify(sweep));
}

TEST(BloomJoin, CountsFewerFalsePositivesWithMoreBits) {
  OPSWEEP_NEEDS_GPU();
  const auto false_positives = [](int bits, const char* output) {
    const Outcome outcome = run_benchmark(fmt::format(
        "operator: join, module: '{}', build_rows: 50k, probe_rows: 300k, match_rate: 0.1, output: {}, "
        "placement: {{probe: pinned+copy, table: pinned}}, chunk_bytes: 500k, defines.BITS_PER_KEY: {}",
        example("own/bloom_join.cu").string(), output, bits));
    EXPECT_EQ(outcome.status, Status::ok) << outcome.message;
    return std::stoi(outcome.counters.at("false_positives"));
  };
  const int few = false_positives(16, "sum");
  EXPECT_EQ(false_positives(16, "rows"), few);
  EXPECT_THAT(few, ::testing::AllOf(::testing::Gt(0), ::testing::Lt(270'000 / 50)));
  EXPECT_GT(false_positives(4, "sum"), 5 * few);
}

TEST(QueryByHand, IsRightWholeInChunksAndPacked) {
  OPSWEEP_NEEDS_GPU();
  EXPECT_TRUE(
      all_verify(read_experiment(example("own/ssb_q1_1.yaml"), operator_descriptions(),
                                 {"scale_factor=0.05", "chunk_bytes=1M", "encoding=[plain, packed]"})));
}

}  // namespace
}  // namespace opsweep::testing
