#include "harness/memory/numa.hpp"

#include <fmt/format.h>
#include <numa.h>
#include <numaif.h>
#include <omp.h>

#include <algorithm>
#include <fstream>
#include <memory>
#include <set>

#include "harness/cuda/error.hpp"

namespace opsweep {
namespace {

using NodeMask = std::unique_ptr<bitmask, decltype(&numa_bitmask_free)>;

std::set<int> nodes_in(const NodeMask& mask) {
  std::set<int> nodes;
  for (int node = 0; node <= numa_max_node(); ++node) {
    if (numa_bitmask_isbitset(mask.get(), node) != 0) nodes.insert(node);
  }
  return nodes;
}

void run_team_on(const cpu_set_t& cpus, int threads) {
#pragma omp parallel num_threads(threads)
  sched_setaffinity(0, sizeof cpus, &cpus);
}

}  // namespace

std::set<int> bound_nodes() {
  if (numa_available() < 0) return {};
  return nodes_in(NodeMask(numa_get_membind(), numa_bitmask_free));
}

std::optional<int> numa_node_of_device(const std::string& pci_address, const HostSystem& host) {
  int node = -1;
  std::ifstream(host.root / "sys/bus/pci/devices" / pci_address / "numa_node") >> node;
  return node >= 0 ? std::optional(node) : std::nullopt;
}

void apply_numa_policy(void* data, std::uint64_t bytes, const NumaPolicy& policy) {
  using enum NumaPolicy::Mode;
  if (policy.mode == anywhere) return;
  const auto cannot = [&](const std::string& cause_and_remedy) {
    if (policy.mode != preferred)
      throw Unsupported("cannot keep memory on its numa_node: " + cause_and_remedy);
  };
  if (numa_available() < 0) {
    return cannot("the system hides its NUMA calls; in a container, add the capability SYS_NICE");
  }
  const NodeMask mask(numa_get_mems_allowed(), numa_bitmask_free);
  if (policy.mode == interleaved) {
    numa_bitmask_clearall(mask.get());
    for (const int node : HostSystem::here().nodes_with_cpus()) numa_bitmask_setbit(mask.get(), node);
  } else {
    const std::set<int> allowed = nodes_in(mask);
    if (!allowed.contains(policy.node)) {
      return cannot(fmt::format("node {} is absent or outside this process's cpuset; choose from {}",
                                policy.node, fmt::join(allowed, ", ")));
    }
    numa_bitmask_setbit(numa_bitmask_clearall(mask.get()), policy.node);
  }
  const int mode = policy.mode == interleaved ? MPOL_INTERLEAVE
                   : policy.mode == required  ? MPOL_BIND
                                              : MPOL_PREFERRED;
  if (mbind(data, bytes, mode, mask->maskp, mask->size + 1, 0) != 0) {
    cannot("the system refuses to bind memory; in a container, add the capability SYS_NICE");
  }
}

std::string numa_nodes_of(const void* data, std::uint64_t bytes) {
  // A prime, so that the samples do not fall in step with interleaving.
  constexpr std::uint64_t kSamples = 61;
  std::set<int> nodes;
  for (std::uint64_t i = 0; i < kSamples; ++i) {
    void* address = const_cast<char*>(static_cast<const char*>(data)) + bytes / kSamples * i;
    int node = 0;
    if (get_mempolicy(&node, nullptr, 0, address, MPOL_F_NODE | MPOL_F_ADDR) != 0) return "unknown";
    nodes.insert(node);
  }
  return fmt::to_string(fmt::join(nodes, "+"));
}

NearNode::NearNode(const NumaPolicy& policy) {
  using enum NumaPolicy::Mode;
  cpu_set_t allowed;
  if ((policy.mode != preferred && policy.mode != required) || numa_available() < 0 ||
      sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
    return;
  }
  cpu_set_t near = allowed;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &allowed) && numa_node_of_cpu(cpu) != policy.node) CPU_CLR(cpu, &near);
  }
  if (CPU_COUNT(&near) == 0 || CPU_EQUAL(&near, &allowed)) return;
  former_cpus_ = allowed;
  former_threads_ = omp_get_max_threads();
  run_team_on(near, former_threads_);
  omp_set_num_threads(std::min(former_threads_, CPU_COUNT(&near)));
}

NearNode::~NearNode() {
  if (!former_cpus_) return;
  omp_set_num_threads(former_threads_);
  run_team_on(*former_cpus_, former_threads_);
}

}  // namespace opsweep
