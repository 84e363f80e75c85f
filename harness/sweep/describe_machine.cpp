#include "harness/sweep/describe_machine.hpp"

#include <fmt/format.h>
#include <numa.h>
#include <omp.h>
#include <sys/resource.h>
#include <sys/utsname.h>

#include <fstream>
#include <regex>

#include "harness/cuda/device.hpp"
#include "harness/cuda/error.hpp"
#include "harness/cuda/nvml.hpp"
#include "harness/cuda/tools.hpp"

namespace opsweep {
namespace {

/// The first group of the first line of `file` that `pattern` matches.
Machine::Text find_in(const std::string& file, const char* pattern = "(.+)") {
  const std::regex wanted(pattern);
  std::ifstream lines(file);
  std::smatch match;
  for (std::string line; std::getline(lines, line);) {
    if (std::regex_search(line, match, wanted)) return match.str(1);
  }
  return std::nullopt;
}

Machine::Numa describe_numa() {
  if (numa_available() < 0) return {};
  Machine::Numa numa{.nodes = numa_num_configured_nodes()};
  for (int node = 0; node <= numa_max_node(); ++node) {
    const long long bytes = numa_node_size64(node, nullptr);
    if (bytes < 0) continue;
    numa.layout.push_back({node, find_in(fmt::format("/sys/devices/system/node/node{}/cpulist", node)),
                           static_cast<std::uint64_t>(bytes)});
  }
  return numa;
}

Machine::Memory describe_host_memory() {
  rlimit locked{};
  getrlimit(RLIMIT_MEMLOCK, &locked);
  const auto free_pages = [](int kib) {
    return find_in(fmt::format("/sys/kernel/mm/hugepages/hugepages-{}kB/free_hugepages", kib));
  };
  return {
      .lock_limit_bytes = locked.rlim_cur == RLIM_INFINITY ? std::nullopt : std::optional(locked.rlim_cur),
      .transparent_huge_pages = find_in("/sys/kernel/mm/transparent_hugepage/enabled", R"(\[(.+)\])"),
      .free_huge_2m = free_pages(2 << 10),
      .free_huge_1g = free_pages(1 << 20)};
}

void add_gpu(Machine& machine, const Device& device) {
  const Nvml& nvml = Nvml::of_current_gpu();
  const GpuLimits& limits = device.limits;
  const std::string slot = "/sys/bus/pci/devices/" + device.pci_address;
  machine.gpu = {.name = device.name,
                 .uuid = nvml.uuid(),
                 .nvml = nvml.is_available(),
                 .numa_node = find_in(slot + "/numa_node", R"(^(\d+))"),
                 .compute_capability =
                     fmt::format("{}.{}", limits.compute_capability / 10, limits.compute_capability % 10),
                 .memory_bytes = device.memory_bytes,
                 .l2_bytes = limits.l2_bytes,
                 .multiprocessors = limits.multiprocessors};
  // The current speed drops while the GPU idles, so a benchmark sees the maximum. A virtual machine may hide
  // the slot.
  const auto width = nvml.link_width();
  machine.link = {.max_speed = find_in(slot + "/max_link_speed"),
                  .width = width ? std::to_string(*width) : find_in(slot + "/current_link_width"),
                  .generation = nvml.link_generation()};
}

}  // namespace

Machine describe_machine() {
  utsname system{};
  uname(&system);
  Machine machine{.host = system.nodename,
                  .cpu = {find_in("/proc/cpuinfo", R"(^model name\s*: (.*))"), omp_get_max_threads()},
                  .numa = describe_numa(),
                  .memory = describe_host_memory(),
                  .toolkit = cuda_version_text(CUDART_VERSION),
                  .driver = find_in("/proc/driver/nvidia/version", R"(^NVRM.* (\d+\.[\d.]+) )"),
                  .launches_may_block = launches_may_block()};
  if (driver_version() != 0) machine.driver_cuda = cuda_version_text(driver_version());
  try {
    add_gpu(machine, Device::open());
  } catch (const Unsupported& reason) {
    machine.no_gpu = reason.what();
  }
  return machine;
}

}  // namespace opsweep
