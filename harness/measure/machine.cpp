#include <fmt/core.h>
#include <numa.h>
#include <omp.h>
#include <sys/utsname.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <regex>

#include "harness/cuda/device.hpp"
#include "harness/cuda/error.hpp"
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

void add_gpu(Json& machine, const Device& device) {
  machine["gpu"] = {{"name", device.name},
                    {"compute_capability", fmt::format("{}.{}", device.limits.compute_capability / 10,
                                                       device.limits.compute_capability % 10)},
                    {"memory_bytes", device.memory_bytes},
                    {"l2_bytes", device.limits.l2_bytes},
                    {"multiprocessors", device.limits.multiprocessors}};
  // The current speed drops while the GPU idles, so the most is what a benchmark sees.
  const std::string slot = "/sys/bus/pci/devices/" + device.pci_address;
  machine["link"] = {{"max_speed", find_in(slot + "/max_link_speed", "(.+)")},
                     {"width", find_in(slot + "/current_link_width", "(.+)")}};
}

}  // namespace

std::string describe_machine() {
  utsname system{};
  uname(&system);
  Json machine{
      {"host", system.nodename},
      {"cpu",
       {{"model", find_in("/proc/cpuinfo", R"(^model name\s*: (.*))")}, {"threads", omp_get_max_threads()}}},
      {"numa", {{"nodes", numa_available() < 0 ? 1 : numa_num_configured_nodes()}}},
      {"toolkit", cuda_version_text(CUDART_VERSION)},
      {"driver", find_in("/proc/driver/nvidia/version", R"(^NVRM.* (\d+\.[\d.]+) )")},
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
