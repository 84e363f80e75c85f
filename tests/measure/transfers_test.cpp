#include <gmock/gmock.h>

#include <algorithm>

#include "harness/cuda/loaded_module.hpp"
#include "harness/memory/buffer.hpp"
#include "harness/memory/feed.hpp"
#include "harness/module/read_module.hpp"
#include "tests/support/cases.hpp"

namespace opsweep::testing {
namespace {

using ::testing::HasSubstr;

Outcome scan(const std::string& variant, Placement placement, Settings settings) {
  settings.emplace_back("rows", i64{3'000'001});
  return run_case(make_case("scan", variant, settings, {{"input", placement}}));
}

TEST(Pipelines, AreRightForAnyStreamsAndShowTransferAndCompute) {
  OPSWEEP_NEEDS_GPU();
  for (const Placement& placement : placements::all) {
    if (!placement.chunked()) continue;
    for (const i64 streams : {1, 5}) {
      const Outcome outcome =
          scan("auto", placement,
               {{"streams", streams}, {"chunk_bytes", i64{700'000}}, {"staging_threads", i64{3}}});
      ASSERT_EQ(outcome.status, Status::ok) << placement.name << ": " << outcome.message;
      for (const char* name : {"transfer", "compute"}) {
        const auto phase = std::ranges::find(outcome.phases, name, &PhaseTimes::phase);
        ASSERT_NE(phase, outcome.phases.end());
        EXPECT_GT(phase->ms[0], 0);
        EXPECT_LE(phase->ms[0], outcome.phases[0].ms[0]);
      }
    }
  }
}

/// A kernel that waits for a word to take a value. It gives up by itself after a second or two.
Entry awaiting_kernel() {
  const Device device = Device::open();
  return LoadedModule(compile_source(R"(
    __global__ void await(const volatile int* word, int value, int* has_come) {
      for (const long long start = clock64(); *word != value && clock64() - start < 2'000'000'000;) {}
      *has_come = *word == value;
    })",
                                     "await.cu", {.compute_capability = device.limits.compute_capability}),
                      device)
      .entry("await");
}

TEST(Pipelines, MoveTheNextChunkWhileAKernelWorksOnThisOne) {
  OPSWEEP_NEEDS_GPU();
  const Entry await = awaiting_kernel();
  constexpr u64 kChunkRows = 16 * kPageRows;
  const Stream stream;
  Buffer<i32> has_come(MemoryKind::device, 1);
  i32 value = 0x5eed;
  for (const Placement& placement :
       {placements::pinned_copy, placements::host_copy, placements::host_staged}) {
    Buffer<i32> source(placement.memory, 2 * kChunkRows);
    std::ranges::fill(source.on_host(), ++value);
    TransferTimes times;
    const auto feed = make_feed({.columns = {{placement, {sizeof(i32)}}},
                                 .rows = source.size(),
                                 .chunk_rows = kChunkRows,
                                 .transfer_rows = kChunkRows,
                                 .stays = true},
                                {&source.allocation()}, MemoryKind::pinned, times);
    // The first chunk's kernel ends only when it sees the second chunk arrive.
    feed->for_each_chunk(stream, [&](const Chunk& chunk) {
      if (chunk.first_row == 0)
        await.launch(stream, {}, chunk.column<i32>(0).data().offset(2 * kChunkRows - 1), value,
                     has_come.launchable().data());
    });
    stream.synchronize();
    EXPECT_EQ(has_come.read().front(), 1) << placement.name;
  }
}

TEST(Pipelines, MoveTheNextInputWhileAKernelWorksOnThisOne) {
  OPSWEEP_NEEDS_GPU();
  const Entry await = awaiting_kernel();
  const Stream stream;
  Buffer<i32> has_come(MemoryKind::device, 1);
  Buffer<i32> source(MemoryKind::pinned, kPageRows);
  TransferTimes times;
  const FeedShape shape{.columns = {{placements::pinned_copy, {sizeof(i32)}}},
                        .rows = kPageRows,
                        .chunk_rows = kPageRows,
                        .transfer_rows = kPageRows};
  const auto first = make_feed(shape, {&source.allocation()}, MemoryKind::pinned, times);
  const auto second = make_feed(shape, {&source.allocation()}, MemoryKind::pinned, times);
  LaunchablePtr<const i32> landed;
  second->for_each_chunk(stream, [&](const Chunk& chunk) { landed = chunk.column<i32>(0).data(); });
  stream.synchronize();
  second->reset();
  times.clear();

  std::ranges::fill(source.on_host(), 0x5eed);
  first->for_each_chunk(
      stream, [&](const Chunk&) { await.launch(stream, {}, landed, 0x5eed, has_come.launchable().data()); });
  second->for_each_chunk(stream, [](const Chunk&) {});
  stream.synchronize();
  EXPECT_EQ(has_come.read().front(), 1);
}

TEST(Columns, CountAsOnTheGpuByWhereEachStarts) {
  OPSWEEP_NEEDS_GPU();
  const Outcome outcome = run_case(make_case("tpch_q6", "auto", {{"reuse", i64{2}}},
                                             {{"input", placements::pinned_copy},
                                              {"input.l_shipdate", placements::unified_resident},
                                              {"input.l_quantity", placements::hybrid}}));
  EXPECT_EQ(outcome.stored_bytes, 96'000'000) << outcome.message;
  EXPECT_EQ(outcome.gpu_input_bytes, 24'000'000 + (12 << 20));
}

TEST(Columns, OfACpuVariantAreAllOnTheHost) {
  const Outcome outcome = scan("cpu", placements::cpu, {});
  EXPECT_EQ(outcome.stored_bytes, 12'000'004);
  EXPECT_EQ(outcome.gpu_input_bytes, 0);
}

TEST(Reuse, CopiesOnceIfTheInputFitsAndCountsEveryRun) {
  OPSWEEP_NEEDS_GPU();
  for (const auto& [limit, copies] : {std::pair<i64, std::string>{64 << 20, "1"}, {4 << 20, "3"}}) {
    const Outcome outcome =
        scan("auto", placements::pinned_copy, {{"reuse", i64{3}}, {"device_memory_limit", limit}});
    ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
    EXPECT_EQ(outcome.details.at("copies_of_input"), copies);
    EXPECT_EQ(outcome.input_rows, 9'000'003);
  }
}

TEST(Cooperative, IsRightWhoeverDrawsTheMorsels) {
  OPSWEEP_NEEDS_GPU();
  for (const Placement& placement :
       {placements::pinned_direct, placements::pinned_copy, placements::host_register}) {
    // The one thread drives the GPU, and draws nothing itself.
    EXPECT_EQ(scan("cooperative", placement, {{"threads", i64{1}}}).details["gpu_share"], "1.000");
    const Outcome shared =
        scan("cooperative", placement, {{"threads", i64{4}}, {"chunk_bytes", i64{50'000}}});
    ASSERT_EQ(shared.status, Status::ok) << shared.message;
    EXPECT_LT(std::stod(shared.details.at("gpu_share")), 1);
  }
}

TEST(Hybrid, SplitsAColumnAtTheNearestGranule) {
  OPSWEEP_NEEDS_GPU();
  for (const auto& [share, obtained] : {std::pair{0.0, "0.000"}, {0.5, "0.524"}, {1.0, "1.000"}}) {
    const Outcome outcome = scan("auto", placements::hybrid, {{"device_share", share}});
    ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
    EXPECT_EQ(outcome.details.at("device_share"), obtained);
  }
}

TEST(HostMemory, RecordsThePagesThatItGot) {
  EXPECT_EQ(scan("cpu", placements::cpu, {{"pages", "small"}}).details.at("pages"), "small");
  // Whether a machine has huge pages to give is not ours to decide, but they must never be replaced.
  for (const char* pages : {"transparent_huge", "huge_2m"}) {
    const Outcome outcome = scan("cpu", placements::cpu, {{"pages", pages}});
    if (outcome.status == Status::ok) {
      EXPECT_THAT(outcome.details.at("pages"), ::testing::StartsWith(pages));
    } else {
      EXPECT_EQ(outcome.status, Status::unsupported);
      EXPECT_THAT(outcome.message, HasSubstr("/sys/kernel/mm/"));
    }
  }
}

TEST(HostMemory, RefusesANodeThatIsNotThere) {
  const Outcome outcome = scan("cpu", placements::cpu, {{"numa_node", i64{1023}}});
  EXPECT_EQ(outcome.status, Status::unsupported);
  EXPECT_THAT(outcome.message, HasSubstr("numa_node"));
}

TEST(HostMemory, GivesTheNodeThatItGaveByDefaultOnRequestToo) {
  const std::string nodes = scan("cpu", placements::cpu, {}).details.at("numa_node");
  const Outcome outcome =
      scan("cpu", placements::cpu, {{"numa_node", i64{nodes == "unknown" ? 0 : std::stoi(nodes)}}});
  if (nodes == "unknown") {
    EXPECT_EQ(outcome.status, Status::unsupported);
  } else {
    EXPECT_EQ(outcome.details.at("numa_node"), std::to_string(std::stoi(nodes)));
  }
}

TEST(UnifiedMemory, RefusesChosenPages) {
  OPSWEEP_NEEDS_GPU();
  EXPECT_EQ(scan("auto", placements::unified_demand, {{"pages", "small"}}).status, Status::unsupported);
}

}  // namespace
}  // namespace opsweep::testing
