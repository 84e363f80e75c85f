// A user's module as a variant of an operator, in what both versions of the contracts share.
#include <gmock/gmock.h>

#include <fmt/core.h>

#include "harness/experiment/files_read.hpp"
#include "tests/support/user_files.hpp"

namespace opsweep::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

const std::string kContract =
    R"(struct PrefixSum { int* values; unsigned long rows; int* sums; char* scratch; unsigned long bytes; };
__device__ int opsweep_prefix_sum_v1;
)";

/// Right, unless FLAW says how it is to go wrong.
const std::string kSerialSum = kContract + R"(#ifndef FLAW
#define FLAW none
#endif
enum { none, writes_nothing, drops_last_row, changes_input, writes_past_output, writes_before_output,
       writes_past_scratch, right_once, trusts_scratch };
__device__ int runs;
__global__ void __launch_bounds__(64) step1_sum(PrefixSum job) {
  if (blockIdx.x != 0 || threadIdx.x != 0 || FLAW == writes_nothing || (FLAW == right_once && runs++ > 0)) return;
  unsigned sum = 0;
  for (unsigned long row = 0; row < job.rows - (FLAW == drops_last_row); sum += job.values[row++]) job.sums[row] = sum;
  if (FLAW == trusts_scratch && atomicExch(reinterpret_cast<int*>(job.scratch), 7) == 7) ++job.sums[0];
  if (FLAW == changes_input) ++job.values[0];
  if (FLAW == writes_past_output) job.sums[job.rows] = 0;
  if (FLAW == writes_before_output) job.sums[-1] = 0;
  if (FLAW == writes_past_scratch) job.scratch[job.bytes + 2] = 0;
}
)";

std::string serial_sum(const std::string& more = "") {
  write_user_file("sum.cu", kSerialSum);
  return "operator: prefix_sum, rows: 1001, module: sum.cu, " + more;
}

std::string refusal_of_source(const std::string& source) {
  write_user_file("bad.cu", source);
  return refusal_of("operator: prefix_sum, module: bad.cu");
}

TEST(UserVariant, IsAddedByGivingAModule) {
  EXPECT_EQ(column_of(read_benchmark(serial_sum()), "variant"), "module");
  const Experiment race = read_benchmark(serial_sum("variant: [auto, cpu], defines: {A: [1, 2]}"));
  EXPECT_EQ(column_of(race, "variant"), "auto cpu module module");
  EXPECT_EQ(column_of(race, "module"), "- - sum.cu sum.cu");
}

TEST(UserVariant, LeavesTheIdsOfTheOtherVariantsAlone) {
  EXPECT_EQ(read_benchmark(serial_sum("variant: auto, defines: {A: 1}, shared_bytes: 64")).cases.at(0).id(),
            read_benchmark("operator: prefix_sum, rows: 1001").cases.at(0).id());
}

TEST(UserVariant, IsLeftOutWhenTheCommandLineChoosesOthers) {
  const Experiment chosen = read_benchmark(serial_sum(), {"variant=cpu"});
  EXPECT_EQ(column_of(chosen, "variant"), "cpu");
  const auto again =
      read_experiment(write_user_file("again.yaml", chosen.resolved_json), operator_descriptions());
  EXPECT_EQ(column_of(again, "case"), column_of(chosen, "case"));
}

TEST(UserVariant, SweepsDefinesWhoseNamesKeepTheirSpelling) {
  const Experiment swept = read_benchmark(
      serial_sum(
          "Defines: {Tile: {from: 1Ki, to: 2Ki, times: 2}, TILE: [0x10, 1.0]}, defines.Word: unsigned int, "
          "together: [defines.Tile, defines.TILE]"),
      {"defines.New=-3"});
  EXPECT_EQ(column_of(swept, "defines.Tile"), "1024 2048");
  EXPECT_EQ(column_of(swept, "defines.TILE"), "0x10 1.0");
  EXPECT_EQ(column_of(swept, "defines.Word"), "unsigned int unsigned int");
  EXPECT_EQ(column_of(swept, "defines.New"), "-3 -3");
  EXPECT_EQ(as_received(swept.cases[1]).id(), swept.cases[1].id());
  EXPECT_EQ(column_of(read_benchmark(serial_sum("defines: {A: [1, 2]}, exclude: [{defines: {A: 1}}]")),
                      "defines.A"),
            "2");
}

TEST(UserVariant, GetsANewIdWhenAHeaderOfItsModuleIsEdited) {
  write_user_file("outer.cu", "#include \"inner.cuh\"\n");
  const auto read = [](const std::string& header) {
    write_user_file("inner.cuh", header);
    return read_benchmark("operator: prefix_sum, module: outer.cu");
  };
  const Experiment before = read(kSerialSum);
  const Experiment after = read(kSerialSum + "// edited\n");
  EXPECT_NE(column_of(before, "case"), column_of(after, "case"));
  EXPECT_NE(column_of(before, "module_hash"), column_of(after, "module_hash"));
  EXPECT_NE(files_read(before.cases[0]).at(0).content_hash, files_read(after.cases[0]).at(0).content_hash);
  EXPECT_EQ(column_of(read(kSerialSum), "case"), column_of(before, "case"));
}

TEST(UserVariant, IsRefusedWithTheCauseBeforeItRuns) {
  EXPECT_THAT(refusal_of_source(kContract + "__global__ void step1(PrefixSum) { oops; }"),
              AllOf(HasSubstr("sweep.yaml:3"), HasSubstr("bad.cu(3)"), HasSubstr("oops")));
  EXPECT_THAT(refusal_of_source(""), HasSubstr("empty"));
  EXPECT_THAT(refusal_of_source(kContract + "__global__ void stepwise(PrefixSum) {}"),
              AllOf(HasSubstr("no step"), HasSubstr("stepwise(PrefixSum)")));
  EXPECT_THAT(refusal_of_source(kContract + "__global__ void step1(int*, int) {}"),
              HasSubstr("parameters of (8, 4) bytes, but a step takes one struct of 40"));
  EXPECT_THAT(
      refusal_of_source(kContract +
                        "__global__ void step1_a(PrefixSum) {}\n__global__ void step01_b(PrefixSum) {}"),
      HasSubstr("both step 1"));
  EXPECT_THAT(refusal_of_source(kContract + "__global__ void step1_total(PrefixSum) {}"),
              HasSubstr("rename"));
  EXPECT_THAT(refusal_of_source("__device__ int opsweep_prefix_sum_v3; __global__ void step1() {}"),
              AllOf(HasSubstr("opsweep_prefix_sum_v2"), HasSubstr("this has opsweep_prefix_sum_v3")));
  EXPECT_THAT(refusal_of(serial_sum("value_bytes: 8")), HasSubstr("integers of 4 bytes"));
  EXPECT_THAT(refusal_of(serial_sum("block: [32, 96]")),
              AllOf(HasSubstr("`block: 96`"), HasSubstr("launch bound")));
  EXPECT_THAT(refusal_of(serial_sum("block: 40")), HasSubstr("multiple of 32"));
  EXPECT_THAT(refusal_of(serial_sum("defines: {FLAW: [none, typo]}")), HasSubstr("-DFLAW=typo"));
  EXPECT_THAT(refusal_of(serial_sum("defines: {a-b: 1}")), HasSubstr("a define's name"));
  EXPECT_THAT(refusal_of(serial_sum("defines: [A]")), HasSubstr("a map"));
  EXPECT_THAT(refusal_of(serial_sum("variant: auto, block: 64")), HasSubstr("choose from 128, 256, 512"));
  EXPECT_THAT(refusal_of("operator: join, variant: module"), HasSubstr("opsweep new join"));
  EXPECT_THAT(refusal_of("operator: join, module: nowhere.cu"), HasSubstr("nowhere.cu"));
  EXPECT_THAT(refusal_of("operator: copy, module: sum.cu"), HasSubstr("unknown key"));
}

TEST(UserVariant, PlansTheScratchMemoryThatItIsGiven) {
  const auto scratch = [](const std::string& keys) {
    return memory_needs(read_benchmark(serial_sum(keys)).cases[0]).scratch;
  };
  EXPECT_EQ(scratch("scratch_bytes: 1000"), 1000);
  EXPECT_EQ(scratch(""), (16 << 20) + 4004);
}

TEST(UserVariant, GivesAWrongKernelNoTimeAndSparesTheNextCase) {
  OPSWEEP_NEEDS_GPU();
  for (const std::string placement : {"device", "pinned", "unified", "host"}) {
    for (const auto& [flaw, message] :
         {std::pair{"writes_nothing", "before timing, last is"},
          {"drops_last_row", "before timing, last is"},
          {"changes_input", "before timing, it has changed the input `input`"},
          {"writes_past_output", "before timing, it has written byte 1 past the end of output"},
          {"writes_before_output", "byte 1 before the start of output"},
          {"writes_past_scratch", "byte 3 past the end of scratch"},
          {"trusts_scratch", "on what the one before had left"},
          {"right_once", "after timing"}}) {
      const Outcome outcome =
          run_benchmark(serial_sum(fmt::format("placement: {}, defines.FLAW: {}", placement, flaw)));
      EXPECT_EQ(outcome.status, Status::wrong_result) << flaw << " " << placement;
      EXPECT_THAT(outcome.message, HasSubstr(message));
      EXPECT_TRUE(outcome.phases.empty());
      EXPECT_TRUE(all_verify(read_benchmark(serial_sum("variant: auto, placement: " + placement))));
    }
  }
}

}  // namespace
}  // namespace opsweep::testing
