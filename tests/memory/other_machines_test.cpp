// What the code decides on machines that are made up from their manuals.
#include <gmock/gmock.h>

#include <fmt/core.h>

#include "harness/measure/resources.hpp"
#include "harness/memory/host_pages.hpp"
#include "tests/support/user_files.hpp"

namespace opsweep::testing {
namespace {

constexpr u64 kMiB = 1 << 20;
constexpr u64 kGiB = 1 << 30;

/// Each test writes the files of /proc and /sys that it needs.
class MadeUpHost : public ::testing::Test {
 protected:
  void SetUp() override {
    host.root =
        write("proc/meminfo", "MemTotal: 999 kB\nMemAvailable: 524288000 kB\n").parent_path().parent_path();
  }

  static std::filesystem::path write(const std::string& file, const std::string& text) {
    return write_user_file(
        std::filesystem::path(::testing::UnitTest::GetInstance()->current_test_info()->name()) / file, text);
  }

  void add_node(int node, const std::string& cpus, u64 free_gib, u64 cached_gib = 0) {
    host.nodes.insert(node);
    write(fmt::format("sys/devices/system/node/node{}/cpulist", node), cpus + '\n');
    write(fmt::format("sys/devices/system/node/node{}/meminfo", node),
          fmt::format("Node {0} MemFree: {1} kB\nNode {0} Inactive(file): {2} kB\n", node, free_gib << 20,
                      cached_gib << 20));
  }

  [[nodiscard]] u64 free_for(const std::string& keys) const {
    const Case c = pinned_scan(keys);
    return Resources{.numa = numa_policy_for(c, nullptr, host)}.free_host_bytes(c, host);
  }

  static Case pinned_scan(const std::string& keys) {
    return read_benchmark("operator: scan, placement: pinned, " + keys).cases.at(0);
  }

  HostSystem host;
};

TEST_F(MadeUpHost, HasRoomUpToTheTightestLimitOfEitherVersionOfControlGroups) {
  EXPECT_EQ(host.available_bytes(), 500 * kGiB);
  write("proc/self/cgroup", "4:cpu,memory:/slurm/job:7\n3:pids:/\n0::/user/job\n");
  write("sys/fs/cgroup/user/memory.max", "9000\n");
  write("sys/fs/cgroup/user/memory.stat", "file 5000\nanon 1000\n");
  write("sys/fs/cgroup/user/job/memory.max", "max\n");
  EXPECT_EQ(host.available_bytes(), 8000);
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  write("sys/fs/cgroup/memory/slurm/job:7/memory.limit_in_bytes", "7000\n");
  write("sys/fs/cgroup/memory/slurm/job:7/memory.stat", "rss 1\ntotal_rss_huge 2\ntotal_rss 500\n");
  EXPECT_EQ(host.available_bytes(), 6500);
}

TEST_F(MadeUpHost, HasRoomOnlyOnABoundNodeAndAlsoInAReservedPool) {
  add_node(0, "0-63", 100, 20);
  add_node(1, "64-127", 200);
  write("sys/kernel/mm/hugepages/hugepages-1048576kB/free_hugepages", "64\n");
  EXPECT_EQ(free_for(""), 320 * kGiB);
  EXPECT_EQ(free_for("numa_node: 0"), 120 * kGiB);
  EXPECT_EQ(free_for("pages: huge_1g"), 384 * kGiB);
  EXPECT_EQ(free_for("pages: huge_2m"), 320 * kGiB);
  host.nodes = {1};
  EXPECT_EQ(free_for(""), 200 * kGiB);
}

TEST_F(MadeUpHost, CountsTheLastCacheOfEachDieInUse) {
  for (int cpu = 0; cpu < 6; ++cpu) {
    const std::string folder = fmt::format("sys/devices/system/cpu/cpu{}/cache/", cpu);
    write(folder + "index2/size", "1024K\n");
    write(folder + "index2/shared_cpu_list", fmt::format("{}\n", cpu));
    write(folder + "index3/size", "98304K\n");
    write(folder + "index3/shared_cpu_list", fmt::format("{}-{}\n", cpu & ~1, cpu | 1));
  }
  host.cpus = {0, 1, 2, 3, 4, 5};
  EXPECT_EQ(host.cache_bytes(), 288 * kMiB);
  host.cpus = {2, 3};
  EXPECT_EQ(host.cache_bytes(), 96 * kMiB);
}

TEST_F(MadeUpHost, WithLargePagesAlignsToThemButRoundsUpOnlyIfAsked) {
  const auto layout = [&](u64 bytes, Pages pages) {
    const auto [page_bytes, length] =
        page_layout(bytes, pages, host.page_bytes, host.transparent_huge_page_bytes());
    return std::pair(page_bytes, length);
  };
  EXPECT_EQ(layout(3 * kMiB, Pages::by_default), std::pair(2 * kMiB, 4 * kMiB));
  host.page_bytes = 64 << 10;
  write("sys/kernel/mm/transparent_hugepage/hpage_pmd_size", "536870912\n");
  EXPECT_EQ(layout(3 * kMiB + 1, Pages::by_default), std::pair(host.page_bytes, 3 * kMiB + host.page_bytes));
  EXPECT_EQ(layout(513 * kMiB, Pages::by_default), std::pair(512 * kMiB, 514 * kMiB));
  EXPECT_EQ(layout(1, Pages::transparent_huge), std::pair(512 * kMiB, 512 * kMiB));
  EXPECT_EQ(layout(1, Pages::huge_2m), std::pair(2 * kMiB, 2 * kMiB));
}

TEST_F(MadeUpHost, BesideAGh200HoldsItsPagesOffTheGpusNode) {
  using enum NumaPolicy::Mode;
  add_node(0, "0-71", 400);
  add_node(1, "", 90);
  Device gpu{.pci_address = "0009:01:00.0", .attracts_host_pages = true};
  const auto policy = [&](const std::string& keys) { return numa_policy_for(pinned_scan(keys), &gpu, host); };
  EXPECT_EQ(host.available_bytes(), 400 * kGiB);
  EXPECT_EQ(policy(""), (NumaPolicy{required, 0}));
  EXPECT_THROW(policy("numa_node: 1"), Unsupported);
  EXPECT_THROW(policy("numa_node: interleave"), Unsupported);

  add_node(2, "72-143", 400);
  write("sys/bus/pci/devices/0009:01:00.0/numa_node", "2\n");
  EXPECT_EQ(policy(""), (NumaPolicy{required, 2}));
  gpu.attracts_host_pages = false;
  EXPECT_EQ(policy(""), (NumaPolicy{preferred, 2}));
  EXPECT_EQ(policy("numa_node: interleave"), NumaPolicy{interleaved});
}

TEST_F(MadeUpHost, UnderWsl2CannotChoosePinnedPages) {
  const Device gpu{.shares_registered_addresses = false};
  EXPECT_NO_THROW(check_placements(pinned_scan(""), gpu));
  EXPECT_THROW(check_placements(pinned_scan("pages: small"), gpu), Unsupported);
  EXPECT_NO_THROW(check_placements(pinned_scan("pages: small"), {}));
}

TEST_F(MadeUpHost, KeepsThePageablePagesThatKernelsRead) {
  const Case c = pinned_scan("");
  EXPECT_EQ(Resources().memory_for(c, placements::host_direct).access, Access::mapped);
  EXPECT_EQ(Resources().memory_for(c, placements::cpu).access, Access::in_place);
}

}  // namespace
}  // namespace opsweep::testing
