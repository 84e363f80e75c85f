// The launch gate, automatic repetitions, the GPU's state and traffic.
#include <gmock/gmock.h>

#include "harness/cuda/nvml.hpp"
#include "harness/cuda/tools.hpp"
#include "harness/measure/accounting/traffic.hpp"
#include "harness/measure/repetitions.hpp"
#include "harness/module/read_module.hpp"
#include "harness/timing/cache_flush.hpp"
#include "harness/timing/launch_gate.hpp"
#include "tests/support/cases.hpp"

namespace opsweep::testing {
namespace {

TEST(AutomaticRepetitions, StopOnceTheIntervalIsTight) {
  int calls = 0;
  EXPECT_EQ(repeat_until_sure(1e6, [&] { return ++calls <= 4 ? 2.0 : 1.0; }), "interval");
  // The interval first leaves out four samples at each end when there are twenty.
  EXPECT_EQ(calls, 20);
}

TEST(AutomaticRepetitions, TakeOneSampleEvenWithNoBudget) {
  int calls = 0;
  EXPECT_EQ(repeat_until_sure(0, [&] { return ++calls; }), "budget");
  EXPECT_EQ(calls, 1);
}

TEST(AutomaticRepetitions, SayWhatStoppedThem) {
  const Outcome outcome =
      run_case(make_case("scan", "cpu", {{"rows", i64{100}}, {"repetitions", "auto"}, {"budget", 0.0}}));
  EXPECT_EQ(outcome.details.at("stopped_by"), "budget");
  EXPECT_EQ(outcome.details.at("timing"), "cpu_clock");
  EXPECT_EQ(outcome.phases.at(0).ms.size(), 1);
}

TEST(LaunchGate, GivesUpWhenTheCpuWaitsForTheGpu) {
  OPSWEEP_NEEDS_GPU();
  Gpu gpu(modules());
  LaunchGate gate(gpu);
  gate.close();
  gpu.stream.synchronize();
  EXPECT_TRUE(gate.has_timed_out());
}

TEST(LaunchGate, IsUsedOnlyWhereItCanHold) {
  OPSWEEP_NEEDS_GPU();
  const auto method = [](const Settings& settings) {
    return run_case(make_case("noop", "auto", settings)).details.at("timing");
  };
  EXPECT_EQ(method({}), launches_may_block() ? "events" : "gated_events");
  for (const char* launch : {"synchronised", "back_to_back", "graph"}) {
    EXPECT_EQ(method({{"launch", launch}, {"launches", i64{10}}}), "events");
  }
  EXPECT_TRUE(verifies(make_case("noop", "auto", {{"reuse", i64{3000}}})));
}

TEST(CacheFlush, EvictsWhatAKernelHasWritten) {
  OPSWEEP_NEEDS_GPU();
  Gpu gpu(modules());
  if (gpu.device.limits.compute_capability < 80)
    GTEST_SKIP() << "discarding cache lines needs compute capability 8.0";
  // Discarding a line loses a write that is still in the cache, and keeps one that has left it.
  const LoadedModule module(
      compile_source(R"(
    __device__ int* my_line(int* lines) { return lines + 32 * (blockIdx.x * blockDim.x + threadIdx.x); }
    __global__ void write(int* lines, int value) { for (int i = 0; i < 32; ++i) my_line(lines)[i] = value; }
    __global__ void discard(int* lines) { asm volatile("discard.global.L2 [%0], 128;" : : "l"(my_line(lines)) : "memory"); }
  )",
                     "discard.cu", {.compute_capability = gpu.device.limits.compute_capability}),
      gpu.device);
  const Entry write = module.entry("write");
  const Entry discard = module.entry("discard");
  const LaunchConfig a_thread_a_line{.grid = 64, .block = 128};
  Buffer<i32> lines(MemoryKind::device, 64 * 128 * 32);
  CacheFlush cache;
  const auto kept_writes = [&](i32 value, bool flushes) {
    write.launch(gpu.stream, a_thread_a_line, lines.launchable().data(), value);
    if (flushes) cache.flush_gpu(gpu);
    discard.launch(gpu.stream, a_thread_a_line, lines.launchable().data());
    gpu.stream.synchronize();
    return static_cast<u64>(std::ranges::count(lines.read(), value));
  };
  EXPECT_EQ(kept_writes(0x1234567, true), lines.size());
  EXPECT_LT(kept_writes(0x7654321, false), lines.size());
}

TEST(Nvml, AnswersNothingWithoutItsLibrary) {
  const Nvml nvml([](const char*) { return nullptr; }, "0");
  EXPECT_FALSE(nvml.is_available() || nvml.sm_mhz() || nvml.throttle_reasons() || nvml.other_processes());
}

TEST(Nvml, FindsAMigInstanceAndAsksItsGpuForTheClocks) {
  static int instance;
  static int gpu;
  const auto pointer = [](auto function) { return reinterpret_cast<void*>(+function); };
  std::map<std::string, void*> functions{
      {"nvmlInit_v2", pointer([] { return 0; })},
      {"nvmlDeviceGetHandleByUUID", pointer([](const char* uuid, void** device) {
         *device = &instance;
         return std::string(uuid) == "MIG-12" ? 0 : 6;
       })},
      {"nvmlDeviceGetDeviceHandleFromMigDeviceHandle", pointer([](void*, void** device) {
         *device = &gpu;
         return 0;
       })},
      {"nvmlDeviceGetClockInfo", pointer([](void* device, int, unsigned* mhz) {
         *mhz = 1410;
         return device == &gpu ? 0 : 2;
       })}};
  const Nvml nvml([&](const char* name) { return functions[name]; }, "12");
  EXPECT_EQ(nvml.uuid(), "MIG-12");
  EXPECT_EQ(nvml.sm_mhz(), 1410);
  EXPECT_FALSE(Nvml([&](const char* name) { return functions[name]; }, "13").is_available());
}

TEST(Nvml, TellsPowerAndHeatFromIdleness) {
  EXPECT_EQ(throttle_names(0), "none");
  EXPECT_EQ(throttle_names(0x1044), "power_cap+hardware_thermal+0x1000");
  EXPECT_FALSE(slows_work(0x3));
  EXPECT_TRUE(slows_work(0x5));
}

TEST(Nvml, GivesEachRepetitionItsClocks) {
  OPSWEEP_NEEDS_GPU();
  if (!Nvml::of_current_gpu().is_available()) {
    ASSERT_FALSE(gpu_is_required()) << "NVML is missing";
    GTEST_SKIP() << "NVML is missing";
  }
  const Outcome outcome = run_case(make_case("noop", "auto", {{"repetitions", i64{5}}}));
  ASSERT_EQ(outcome.conditions.size(), 5);
  for (const Conditions& seen : outcome.conditions) {
    EXPECT_GT(seen.sm_mhz, 0U);
    EXPECT_GT(seen.memory_mhz, 0U);
  }
}

Traffic traffic(const Case& c) {
  return traffic_of(c, work_of(c, c.description().implementation->inputs(c), {}, 0, {}, {}),
                    {.l2_bytes = 100}, {});
}

TEST(Traffic, FollowsThePlacementsAndLeavesOutWritesThatACacheCanHold) {
  const Settings settings{{"bytes", i64{1000}}, {"direction", "both"}, {"cache", "cold"}};
  const Traffic both = traffic(make_case("copy", "auto", settings, {{"input", placements::pinned_copy}}));
  EXPECT_THAT((std::vector{both.to_gpu, both.from_gpu, both.device_read, both.device_written}),
              ::testing::ElementsAre(1000, 1000, 1000, 900));
  EXPECT_FALSE(both.may_be_less);
  EXPECT_EQ(traffic(make_case("scan", "cpu", {{"rows", i64{10}}})).host_read, 40);
  EXPECT_EQ(traffic(make_case("scan", "auto", {{"rows", i64{10}}}, {{"input", placements::unified_resident}}))
                .device_read,
            40);
}

TEST(Traffic, FollowsEachColumn) {
  const Traffic mixed =
      traffic(make_case("tpch_q6", "predicated", {{"scale_factor", 1.0}, {"device_share", 0.25}},
                        {{"input", placements::pinned_copy},
                         {"input.l_shipdate", placements::device},
                         {"input.l_quantity", placements::hybrid}}));
  // A column has 24,000,000 bytes, and a quarter of its 12 granules is 6 MiB.
  EXPECT_EQ(mixed.device_read, 24'000'000 + (6 << 20));
  EXPECT_EQ(mixed.to_gpu, 72'000'000 - (6 << 20));
}

TEST(Traffic, MayBeLessWithReuseOrAWarmCacheThatIsLargeEnough) {
  EXPECT_TRUE(traffic(make_case("scan", "auto", {{"rows", i64{10}}})).may_be_less);
  EXPECT_FALSE(traffic(make_case("scan", "auto", {{"rows", i64{1000}}})).may_be_less);
  EXPECT_TRUE(traffic(make_case("scan", "auto", {{"rows", i64{1000}}, {"reuse", i64{2}}})).may_be_less);
}

}  // namespace
}  // namespace opsweep::testing
