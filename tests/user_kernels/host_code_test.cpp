// A module with a host entry point.
#include <gmock/gmock.h>

#include "harness/user_kernels/contract.hpp"
#include "harness/user_kernels/host_library.hpp"
#include "ptx/contract/jobs.hpp"
#include "tests/support/user_files.hpp"

namespace opsweep::testing {
namespace {

/// A scan whose `low` says what else it does, since each define would cost a run of nvcc. Every row matches.
const char* const kHostScan = R"(#include <stdexcept>
#include "ptx/contract/host.cuh"
using namespace opsweep::v2;
__constant__ Module opsweep_scan_v2{.streams = "input"};

__global__ void add(Input<1> chunk, Totals* totals, u64* chunks, char* stray) {
  for (u64 row = 0; row < chunk.rows; ++row) *totals += {1, static_cast<u64>(chunk.column(0)[row])};
  ++*chunks;
  if (stray != nullptr) *stray = 0;
}

void scan(const Scan& job, const Host& host) {
  if (job.low == -1) throw std::runtime_error("no luck");
  host.phase("prepare");
  auto allocator = host.allocator("table");
  allocator.deallocate(allocator.allocate(1 << 20), 1 << 20);
  char* table = allocator.allocate(1 << 20);
  host.phase("add");
  host.for_each_chunk(job.input, [&](const Input<1>& chunk) {
    if (job.low == -2) throw std::runtime_error("bad chunk");
    add<<<1, job.low == -3 ? 2048 : 1, 0, host.stream()>>>(chunk, job.totals, host.counter("chunks"),
                                                           job.low == -4 ? table - 1 : nullptr);
  });
}
OPSWEEP_HOST_ENTRY(scan);
)";

std::string host_scan(int low, const std::string& more = "") {
  write_user_file("host_scan.cu", kHostScan);
  std::string values = "1";
  for (int row = 1; row < 200; ++row) values += ", " + std::to_string(row);
  return "operator: scan, module: host_scan.cu, column: {values: [" + values +
         "]}, value_bytes: 4, high: 999, low: " + std::to_string(low) + ", " + more;
}

/// Stands in for the harness, and notes the calls. It has no memory to give once `memory` is null.
struct Calls {
  std::string log;
  void* memory = this;

  std::string run(i64 low) {
    const Case c = read_benchmark(host_scan(0)).cases.at(0);
    const UserModule module{module_of(c), {{"OPSWEEP_INT", "int"}}};
    static constexpr auto kNote = [](void* self, const std::string& text) {
      static_cast<Calls*>(self)->log += text + ';';
    };
    const v2::HostCalls calls{
        .harness = this,
        .allocate = [](void* self, const char* name,
                       u64) { return kNote(self, name), static_cast<Calls*>(self)->memory; },
        .release = [](void* self, void*) { kNote(self, "release"); },
        .phase = [](void* self, const char* name) { return kNote(self, name), true; },
        .for_each_chunk = [](void*, u32, bool (*visit)(void*), void* visitor) { return visit(visitor); },
        .fail = [](void* self, const char* why) { kNote(self, why != nullptr ? why : "refused"); }};
    const v2::Scan job{.low = low};
    host_entry_of (*module.planned_image())(&job, &calls);
    return log;
  }
};

TEST(HostCode, IsLoadedAndKeepsItsExceptionsToItself) {
  EXPECT_EQ(Calls().run(-1), "no luck;");
  EXPECT_EQ(Calls().run(-2), "prepare;table;release;table;add;bad chunk;");
  EXPECT_EQ(Calls{.memory = nullptr}.run(0), "prepare;table;refused;");
}

TEST(HostCode, TakesNoLaunchSettingsAndOnlyItsOwnOperatorsJob) {
  const Experiment planned = read_benchmark(host_scan(0, "block: 64, placement.table: pinned"));
  EXPECT_THAT(planned.warnings, ::testing::ElementsAre(::testing::HasSubstr("block does not apply")));
  EXPECT_EQ(column_of(planned, "placement.table"), "pinned+direct");
  EXPECT_THAT(refusal_of("operator: prefix_sum, module: host_scan.cu"),
              ::testing::HasSubstr("opsweep_prefix_sum_v2"));
}

TEST(HostCode, IsStreamedTimedAndCounted) {
  OPSWEEP_NEEDS_GPU();
  const Outcome outcome =
      run_benchmark(host_scan(0, "placement: pinned+copy, chunk_bytes: 256, device_memory_limit: 1.5Mi"));
  ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
  EXPECT_EQ(phases_of(outcome), "total prepare add input-wait transfer compute ");
  EXPECT_EQ(outcome.counters.at("chunks"), "4");
  EXPECT_GT(std::stoi(outcome.details.at("peak_device_bytes")), 1 << 20);
}

TEST(HostCode, IsHeldToItsBudgetPlacementsAndGuards) {
  OPSWEEP_NEEDS_GPU();
  EXPECT_EQ(run_benchmark(host_scan(0, "device_memory_limit: 1Mi")).status, Status::out_of_memory);
  EXPECT_EQ(run_benchmark(host_scan(0, "device_memory_limit: 1Mi, placement.table: pinned")).status,
            Status::ok);
  EXPECT_EQ(run_benchmark(host_scan(0, "placement.other: pinned")).status, Status::unsupported);
  for (const auto& [low, message] : {std::pair{-2, "bad chunk"},
                                     {-3, "its host code failed: invalid"},
                                     {-4, "before the start of table"}}) {
    EXPECT_THAT(run_benchmark(host_scan(low)).message, ::testing::HasSubstr(message));
  }
}

}  // namespace
}  // namespace opsweep::testing
