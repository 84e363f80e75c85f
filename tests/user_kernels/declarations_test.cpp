// What a module of kernels declares in version 2 of the contracts.
#include <gmock/gmock.h>

#include <fmt/core.h>

#include "ptx/contract/jobs.hpp"
#include "tests/support/user_files.hpp"

namespace opsweep::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// A scan whose one step is right, between `declarations` and `more` of its body.
std::string summing_scan(const std::string& declarations, const std::string& more = "",
                         const std::string& module = "") {
  write_user_file("summing.cu", fmt::format(R"(#include "ptx/contract/kernels.cuh"
using namespace opsweep::v2;
__constant__ Module opsweep_scan_v2{{{}}};
{}
__global__ void step1_sum(Scan scan) {{
  Totals totals;
  for (u64 row = thread_in_grid(); row < scan.input.rows; row += threads_in_grid()) {{
    const Int value = scan.input.column(0)[row];
    if (scan.low <= value && value <= scan.high) totals += {{1, static_cast<u64>(value)}};
  }}
  add_block_totals(totals, scan.totals);
  {}
}})",
                                            module, declarations, more));
  return "operator: scan, rows: 100k, module: summing.cu, ";
}

std::string launched(const std::string& fields) {
  return "namespace launches { __constant__ Launch step1_sum{" + fields + "}; }\n";
}

const std::string kStreams = launched(R"(.each_chunk_of = "input")");
const std::string kBuffers = R"(namespace buffers {
__constant__ Buffer Filter{.rows_of = "input", .bytes_per_row = 0.25, .bytes = 8, .is_cleared = true};
__constant__ Buffer staging{.rows_of = "INPUT", .bytes_per_row = 1, .is_per_chunk = true};
}
)";

TEST(Jobs, KeepTheLayoutsThatCompiledModulesRelyOn) {
  EXPECT_THAT((std::array{sizeof(v2::Scan), sizeof(v2::Join), sizeof(v2::GroupBy), sizeof(v2::PrefixSum),
                          sizeof(v2::Partition), sizeof(v2::Sort), sizeof(v2::TopK), sizeof(v2::TpchQ6),
                          sizeof(v2::Query)}),
              ::testing::ElementsAre(144, 1232, 168, 96, 184, 160, 112, 288, 5648));
}

TEST(NamedBuffers, AreSizedFromTheInputAndPlacedByName) {
  const Experiment swept =
      read_benchmark(summing_scan(kBuffers + kStreams) +
                         "variant: auto, placement: {input: pinned+copy, filter: [device, pinned]}",
                     {"placement.staging=unified", "chunk_bytes=4096"});
  EXPECT_EQ(column_of(swept, "variant"), "auto module module");
  EXPECT_EQ(column_of(swept, "placement.filter"), "- device pinned+direct");
  EXPECT_THAT(swept.warnings, IsEmpty());
  const MemoryNeeds on_device = memory_needs(swept.cases[1]);
  const MemoryNeeds on_host = memory_needs(as_received(swept.cases[2]));
  EXPECT_EQ(on_device.scratch, 25'008 + 1024 + sizeof(u64) * 2);
  EXPECT_GE(on_host.pinned - on_device.pinned, 25'008);
  EXPECT_GE(on_host.unified, 1024);
}

TEST(NamedBuffers, GoWithTheirModuleWhenTheCommandLineChoosesOtherVariants) {
  const Experiment chosen = read_benchmark(
      summing_scan(kBuffers) + "include: ., placement.filter: [device, pinned]", {"variant=cpu"});
  const auto again =
      read_experiment(write_user_file("again.yaml", chosen.resolved_json), operator_descriptions());
  EXPECT_EQ(column_of(again, "variant"), "cpu");
}

TEST(Streaming, NeedsOnlyChunksOfTheInputInGpuMemory) {
  const std::string keys = "placement: pinned+copy, chunk_bytes: 4096";
  EXPECT_GT(memory_needs(read_benchmark(summing_scan("") + keys).cases[0]).device, 400'000);
  EXPECT_LT(memory_needs(read_benchmark(summing_scan(kStreams) + keys).cases[0]).device, 50'000);
}

TEST(Declarations, AreRefusedWithTheCause) {
  for (const auto& [declarations, cause] : std::vector<std::pair<std::string, std::string>>{
           {launched(R"(.each_chunk_of = "inptu")"), "did you mean `input`"},
           {"namespace launches { __constant__ Launch step1_sun{}; }", "did you mean `step1_sum`"},
           {launched(".rows_per_block = 64"), "needs `each_chunk_of`"},
           {launched(".grid = 6, .cluster = 4"), "multiple of its cluster"},
           {"namespace buffers { __constant__ Buffer output{}; }", "rename the buffer"},
           {"namespace buffers { __constant__ Buffer b{.bytes_per_row = 1}; }", "needs both"},
           {"namespace buffers { __constant__ int b; }", "must be a `__constant__ Buffer`"},
           {"namespace counters { __device__ int n; }", "must be a `__device__ u64`"}}) {
    EXPECT_THAT(refusal_of(summing_scan(declarations)), HasSubstr(cause));
  }
  EXPECT_THAT(refusal_of(summing_scan(kBuffers) + "placement.fitler: pinned"),
              HasSubstr("did you mean `filter`"));
  EXPECT_THAT(refusal_of(summing_scan(kBuffers) + "placement.filter: pinned+copy"),
              HasSubstr("only an input"));
  EXPECT_THAT(refusal_of("operator: scan, placement.filter: pinned"), HasSubstr("unknown key"));
  EXPECT_THAT(refusal_of("operator: scan, include: ."), HasSubstr("needs `module`"));
  EXPECT_THAT(refusal_of(summing_scan("") + "include: [nowhere]"), HasSubstr("no folder"));
}

TEST(IdleSettings, AreLeftOutOfTheCaseWithAWarning) {
  const Experiment scan =
      read_benchmark(summing_scan(launched(".block = 64")) +
                     "block: [128, 256], scratch_bytes: 1M, defines: {ROWS: 1, OPSWEEP_INT: int}");
  EXPECT_EQ(column_of(scan, "block"), "-");
  EXPECT_THAT(scan.warnings, ::testing::UnorderedElementsAre(HasSubstr("block does not apply"),
                                                             HasSubstr("scratch_bytes does not apply"),
                                                             HasSubstr("never names ROWS")));
  const Experiment join = read_benchmark(fmt::format(
      "operator: join, variant: linear_probing, module: '{}', placement.table: pinned, load_factor: 0.5",
      example("version1/join.cu").string()));
  EXPECT_EQ(column_of(join, "placement.table"), "pinned+direct -");
  EXPECT_THAT(join.warnings, Contains(HasSubstr("placement.table does not apply")));
  EXPECT_THAT(join.warnings, Contains(HasSubstr("load_factor is a setting of built-in variants")));
}

TEST(Streaming, RunsUnderABudgetThatTheWholeInputWouldBreak) {
  OPSWEEP_NEEDS_GPU();
  const std::string keys = "placement: pinned+copy, device_memory_limit: 300k";
  EXPECT_EQ(run_benchmark(summing_scan("") + keys).status, Status::out_of_memory);
  EXPECT_EQ(phases_of(run_benchmark(summing_scan(kStreams) + keys)),
            "total input-wait sum transfer compute ");
}

TEST(Phases, AreTheClearingTheWaitForAnInputAndTheSteps) {
  OPSWEEP_NEEDS_GPU();
  EXPECT_EQ(phases_of(run_benchmark(summing_scan(kBuffers))), "total clear sum ");
  EXPECT_EQ(phases_of(run_benchmark(
                fmt::format("operator: join, module: '{}', probe_rows: 1000, placement: pinned+copy",
                            example("version1/join.cu").string()))),
            "total input-wait clear build probe transfer compute ");
}

TEST(Launches, GiveEachStepItsOwnShapeAndCountersTheirColumns) {
  OPSWEEP_NEEDS_GPU();
  const std::string counters = "namespace counters { __device__ u64 blocks, threads, cluster; }\n";
  const std::string count = R"(
  if (thread_in_grid() != 0) return;
  counters::blocks += gridDim.x;
  counters::threads = blockDim.x;
#if __CUDA_ARCH__ >= 900
  counters::cluster = __clusterSizeInBlocks();
#endif
)";
  const Outcome by_rows = run_benchmark(
      summing_scan(counters + launched(R"(.each_chunk_of = "input", .rows_per_block = 1024, .block = 96)"),
                   count) +
      "placement: pinned+copy, chunk_bytes: 64Ki");
  EXPECT_EQ(by_rows.counters.at("blocks"), "98") << by_rows.message;
  EXPECT_EQ(by_rows.counters.at("threads"), "96");

  const Outcome clustered = run_benchmark(summing_scan(counters + launched(".cluster = 4"), count));
  if (Device::open().limits.compute_capability < 90) {
    EXPECT_EQ(clustered.status, Status::unsupported);
  } else {
    EXPECT_EQ(clustered.counters.at("cluster"), "4") << clustered.message;
  }
  EXPECT_THAT(run_benchmark(summing_scan(launched(".is_cooperative = true")) + "grid: 1M").message,
              HasSubstr("is cooperative"));
}

TEST(NamedBuffers, AreGuardedAndSoIsAPackedInput) {
  OPSWEEP_NEEDS_GPU();
  EXPECT_THAT(
      run_benchmark(summing_scan(kBuffers, "buffers::Filter.as<char>()[buffers::Filter.bytes] = 0;")).message,
      HasSubstr("past the end of Filter"));
  const std::string flips =
      "if (thread_in_grid() == 0) const_cast<u32*>(scan.input.columns[0].packed.words)[9] ^= 1;";
  EXPECT_THAT(
      run_benchmark(summing_scan(kStreams, flips, ".reads_packed = true") + "encoding: packed").message,
      HasSubstr("changed the input"));
}

TEST(Declarations, SayWhetherBytesMayBeSkipped) {
  OPSWEEP_NEEDS_GPU();
  EXPECT_FALSE(run_benchmark(summing_scan("")).traffic.may_be_less);
  EXPECT_TRUE(run_benchmark(summing_scan("", "", ".skips_bytes = true")).traffic.may_be_less);
}

TEST(Declarations, OpenEveryKindOfJoinAndWideRows) {
  OPSWEEP_NEEDS_GPU();
  write_user_file("loops.cu", R"(#include "ptx/contract/kernels.cuh"
using namespace opsweep::v2;
__constant__ Module opsweep_join_v2{.joins_any_kind = ANY, .joins_wide_rows = ANY};
constexpr u64 kNone = ~u64{0};
__device__ void emit(const Join& join, Int key, u64 b, u64 p) {
  const auto payload = [](const Input<9>& side, u32 i, u64 row) {
    return row == kNone || i + 1 >= side.column_count ? 0 : side.column<Payload>(i + 1)[row];
  };
  const bool has_pairs = join.kind != JoinKind::semi && join.kind != JoinKind::anti;
  const u64 out = join.totals->matches++;
  join.totals->sum += static_cast<u64>(has_pairs ? payload(join.build, 0, b) : 1) * payload(join.probe, 0, p);
  if (join.out_keys == nullptr) return;
  join.out_keys[out] = key;
  for (u32 i = 0; i + 1 < join.build.column_count; ++i) join.out_build[i][out] = payload(join.build, i, b);
  for (u32 i = 0; i + 1 < join.probe.column_count; ++i) join.out_probe[i][out] = payload(join.probe, i, p);
  if (has_pairs && (b == kNone || p == kNone)) join.out_missing[out] = b == kNone ? Missing::build : Missing::probe;
}
__global__ void step1(Join join) {
  if (thread_in_grid() != 0) return;
  const auto build = join.build.column(0), probe = join.probe.column(0);
  for (u64 p = 0; p < join.probe.rows; ++p) {
    bool found = false;
    for (u64 b = 0; b < join.build.rows; ++b) {
      if (build[b] != probe[p]) continue;
      if (join.kind != JoinKind::semi && join.kind != JoinKind::anti) emit(join, probe[p], b, p);
      found = true;
    }
    if (join.kind != JoinKind::inner && found == (join.kind == JoinKind::semi)) emit(join, probe[p], kNone, p);
  }
  for (u64 b = 0; b < join.build.rows && join.kind == JoinKind::full; ++b) {
    bool found = false;
    for (u64 p = 0; p < join.probe.rows; ++p) found |= build[b] == probe[p];
    if (!found) emit(join, build[b], b, kNone);
  }
})");
  const std::string keys =
      "operator: join, module: loops.cu, build_rows: 40, probe_rows: 50, match_rate: 0.5, ";
  EXPECT_TRUE(all_verify(
      read_benchmark(keys + "defines.ANY: true, kind: [inner, semi, anti, left, full], duplicates: 2, "
                            "output: [sum, rows], payload_bytes: 8, build_payloads: [0, 3], "
                            "probe_payloads: [0, 8], cache: warm")));
  for (const char* other : {"kind: semi", "build_payloads: 0"})
    EXPECT_EQ(run_benchmark(keys + "defines.ANY: false, " + other).status, Status::unsupported);
}

}  // namespace
}  // namespace opsweep::testing
