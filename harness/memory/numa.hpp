#pragma once

#include <sched.h>

#include <cstdint>
#include <optional>
#include <string>

#include "harness/memory/host_system.hpp"

namespace opsweep {

/// Where host pages are to lie.
struct NumaPolicy {
  enum class Mode : std::uint8_t {
    anywhere,
    preferred,  ///< `node` if it can be had.
    required,
    interleaved,
  };
  Mode mode = Mode::anywhere;
  int node = 0;

  auto operator<=>(const NumaPolicy&) const = default;
};

/// Those that the cpuset and `numactl --membind` leave this process; none where the system hides them.
std::set<int> bound_nodes();

/// The node of a PCI device, if the system knows it.
std::optional<int> numa_node_of_device(const std::string& pci_address, const HostSystem& host);

/// For pages that have not been touched yet. Throws Unsupported if a demand cannot be met.
void apply_numa_policy(void* data, std::uint64_t bytes, const NumaPolicy& policy);

/// The nodes that a sample of the pages lie on, as "0" or "0+1"; "unknown" where the system does not tell.
std::string numa_nodes_of(const void* data, std::uint64_t bytes);

/// While it lives, this thread and its OpenMP team run on the CPUs of the policy's node that they may use.
class NearNode {
 public:
  explicit NearNode(const NumaPolicy& policy);
  ~NearNode();
  NearNode(const NearNode&) = delete;
  NearNode& operator=(const NearNode&) = delete;

 private:
  std::optional<cpu_set_t> former_cpus_;
  int former_threads_ = 0;
};

}  // namespace opsweep
