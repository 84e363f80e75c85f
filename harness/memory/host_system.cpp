#include "harness/memory/host_system.hpp"

#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <map>

#include "harness/memory/numa.hpp"
#include "ptx/portable.hpp"

namespace opsweep {
namespace {

namespace fs = std::filesystem;

constexpr u64 kUnlimited = std::numeric_limits<u64>::max();

/// The first word or number of a file, or `otherwise`.
template <class T>
T first_in(const fs::path& file, const T& otherwise) {
  T value{};
  return std::ifstream(file) >> value ? value : otherwise;
}

/// The sum of the numbers after those words; 0 if there are none.
u64 sum_after(const fs::path& file, std::initializer_list<std::string_view> names) {
  std::ifstream words(file);
  u64 sum = 0;
  for (std::string word; words >> word;) {
    if (u64 number = 0; std::ranges::count(names, word) != 0 && words >> number) sum += number;
  }
  return sum;
}

/// The least room under the limits on a group and those above it. A container may show only some of them.
u64 room_under(fs::path folder, const fs::path& group, const char* limit_file, const char* anonymous) {
  u64 room = kUnlimited;
  for (const fs::path& part : fs::path(".") / group.relative_path()) {
    folder /= part;
    const u64 limit = first_in(folder / limit_file, kUnlimited);
    // The group's page cache gives way when we allocate; its anonymous memory does not.
    room = std::min(room, limit - std::min(limit, sum_after(folder / "memory.stat", {anonymous})));
  }
  return room;
}

u64 room_in_control_groups(const fs::path& root) {
  const fs::path top = root / "sys/fs/cgroup";
  u64 room = kUnlimited;
  std::ifstream lines(root / "proc/self/cgroup");
  for (std::string number, controllers, group; std::getline(lines, number, ':') &&
                                               std::getline(lines, controllers, ':') &&
                                               std::getline(lines, group);) {
    // Version 2 names no controllers.
    if (controllers.empty()) room = std::min(room, room_under(top, group, "memory.max", "anon"));
    if (controllers.find("memory") != std::string::npos)
      room = std::min(room, room_under(top / "memory", group, "memory.limit_in_bytes", "total_rss"));
  }
  return room;
}

fs::path node_file(const HostSystem& host, int node, const char* name) {
  return host.root / fmt::format("sys/devices/system/node/node{}/{}", node, name);
}

/// A node has no MemAvailable, so this counts what is free and what can be reclaimed.
u64 room_on_nodes(const HostSystem& host, const std::set<int>& nodes) {
  u64 kib = 0;
  for (const int node : nodes) {
    kib += sum_after(node_file(host, node, "meminfo"),
                     {"MemFree:", "Active(file):", "Inactive(file):", "SReclaimable:"});
  }
  return kib != 0 ? kib * 1024 : kUnlimited;
}

/// OpenMP may have bound each thread to a CPU of its own.
std::set<int> cpus_of_all_threads() {
  std::set<int> cpus;
#pragma omp parallel
  {
    cpu_set_t own{};
    sched_getaffinity(0, sizeof own, &own);
#pragma omp critical
    for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
      if (CPU_ISSET(cpu, &own)) cpus.insert(cpu);
    }
  }
  return cpus;
}

}  // namespace

const HostSystem& HostSystem::here() {
  static const HostSystem host{.page_bytes = static_cast<u64>(sysconf(_SC_PAGESIZE)),
                               .cpus = cpus_of_all_threads(),
                               .nodes = bound_nodes()};
  return host;
}

std::set<int> HostSystem::nodes_with_cpus() const {
  std::set<int> found = nodes;
  std::erase_if(found, [&](int node) { return first_in(node_file(*this, node, "cpulist"), -1) < 0; });
  return found.empty() ? nodes : found;
}

u64 HostSystem::available_bytes(std::optional<int> only_node) const {
  return std::min({sum_after(root / "proc/meminfo", {"MemAvailable:"}) * 1024, room_in_control_groups(root),
                   room_on_nodes(*this, only_node ? std::set{*only_node} : nodes_with_cpus())});
}

u64 HostSystem::free_reserved_bytes(u64 huge_page_bytes) const {
  const fs::path pool = root / fmt::format("sys/kernel/mm/hugepages/hugepages-{}kB", huge_page_bytes >> 10);
  return first_in<u64>(pool / "free_hugepages", 0) * huge_page_bytes;
}

u64 HostSystem::transparent_huge_page_bytes() const {
  return first_in<u64>(root / "sys/kernel/mm/transparent_hugepage/hpage_pmd_size", 2 << 20);
}

u64 HostSystem::cache_bytes() const {
  // By the CPUs that share each. A CPU lists its caches from the first level up, in KiB.
  std::map<std::string, u64> last_caches;
  for (const int cpu : cpus) {
    for (int index = 4; index >= 0; --index) {
      const fs::path cache = root / fmt::format("sys/devices/system/cpu/cpu{}/cache/index{}", cpu, index);
      const u64 kib = first_in<u64>(cache / "size", 0);
      if (kib == 0) continue;
      last_caches[first_in<std::string>(cache / "shared_cpu_list", "")] = kib * 1024;
      break;
    }
  }
  u64 all = 0;
  for (const auto& [sharers, bytes] : last_caches) all += bytes;
  return all;
}

u64 cpu_cache_bytes() {
  // Some virtual machines list no cache, or only the small ones. The processor itself may still tell.
  static const u64 bytes = std::max<u64>(HostSystem::here().cache_bytes(),
                                         std::max<long>(sysconf(_SC_LEVEL3_CACHE_SIZE), 32 << 20));
  return bytes;
}

}  // namespace opsweep
