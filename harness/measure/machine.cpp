#include <fmt/core.h>
#include <numa.h>
#include <omp.h>
#include <sys/resource.h>
#include <sys/utsname.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <regex>

#include "harness/cuda/device.hpp"
#include "harness/cuda/error.hpp"
#include "harness/cuda/nvml.hpp"
#include "harness/cuda/tools.hpp"
#include "harness/measure/runner.hpp"

namespace opsweep {
namespace {

using Json = nlohmann::ordered_json;

/// The first group of the first line of `file` that `pattern` matches; null if none does.
Json find_in(const std::string& file, const char* pattern) {
  const std::regex wanted(pattern);
  std::ifstream lines(file);
  std::smatch match;
  for (std::string line; std::getline(lines, line);) {
    if (std::regex_search(line, match, wanted)) return match.str(1);
  }
  return nullptr;
}

Json numa_layout() {
  Json layout = Json::array();
  for (int node = 0; numa_available() >= 0 && node <= numa_max_node(); ++node) {
    const long long bytes = numa_node_size64(node, nullptr);
    if (bytes < 0) continue;
    layout.push_back({{"node", node},
                      {"cpus", find_in(fmt::format("/sys/devices/system/node/node{}/cpulist", node), "(.+)")},
                      {"memory_bytes", bytes}});
  }
  return layout;
}

Json host_memory() {
  rlimit locked{};
  getrlimit(RLIMIT_MEMLOCK, &locked);
  const auto free_pages = [](int kib) {
    return find_in(fmt::format("/sys/kernel/mm/hugepages/hugepages-{}kB/free_hugepages", kib), "(.+)");
  };
  return {{"lock_limit_bytes", locked.rlim_cur == RLIM_INFINITY ? Json() : Json(locked.rlim_cur)},
          {"transparent_huge_pages", find_in("/sys/kernel/mm/transparent_hugepage/enabled", R"(\[(.+)\])")},
          {"free_huge_2m", free_pages(2 << 10)},
          {"free_huge_1g", free_pages(1 << 20)}};
}

void add_gpu(Json& machine, const Device& device) {
  const Nvml& nvml = Nvml::of_current_gpu();
  machine["gpu"] = {
      {"name", device.name},
      {"uuid", current_gpu_uuid()},
      {"nvml", nvml.is_available()},
      {"numa_node", find_in("/sys/bus/pci/devices/" + device.pci_address + "/numa_node", R"(^(\d+))")},
      {"compute_capability",
       fmt::format("{}.{}", device.limits.compute_capability / 10, device.limits.compute_capability % 10)},
      {"memory_bytes", device.memory_bytes},
      {"l2_bytes", device.limits.l2_bytes},
      {"multiprocessors", device.limits.multiprocessors}};
  // The current speed drops while the GPU idles, so the most is what a benchmark sees.
  const std::string slot = "/sys/bus/pci/devices/" + device.pci_address;
  machine["link"] = {{"max_speed", find_in(slot + "/max_link_speed", "(.+)")},
                     {"width", find_in(slot + "/current_link_width", "(.+)")}};
  // A virtual machine may hide the slot.
  if (const auto generation = nvml.link_generation()) machine["link"]["generation"] = *generation;
  if (const auto width = nvml.link_width()) machine["link"]["width"] = std::to_string(*width);
}

}  // namespace

std::string describe_machine() {
  utsname system{};
  uname(&system);
  Json machine{
      {"host", system.nodename},
      {"cpu",
       {{"model", find_in("/proc/cpuinfo", R"(^model name\s*: (.*))")}, {"threads", omp_get_max_threads()}}},
      {"numa",
       {{"nodes", numa_available() < 0 ? 1 : numa_num_configured_nodes()}, {"layout", numa_layout()}}},
      {"memory", host_memory()},
      {"toolkit", cuda_version_text(CUDART_VERSION)},
      {"driver", find_in("/proc/driver/nvidia/version", R"(^NVRM.* (\d+\.[\d.]+) )")},
      {"driver_cuda", driver_version() != 0 ? Json(cuda_version_text(driver_version())) : Json()},
      {"launches_may_block", launches_may_block()},
      {"gpu", nullptr},
      {"link", nullptr}};
  try {
    add_gpu(machine, Device::open());
  } catch (const Unsupported& reason) {
    machine["no_gpu"] = reason.what();
  }
  return machine.dump();
}

}  // namespace opsweep
