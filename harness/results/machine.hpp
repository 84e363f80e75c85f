#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/results/ceilings.hpp"
#include "harness/results/json.hpp"

namespace opsweep {

/// What a worker runs on. The fields have the names that the manifest gives them, and are empty where the
/// system does not tell.
struct Machine {
  using Text = std::optional<std::string>;

  struct Cpu {
    Text model;
    int threads = 0;
  };
  struct Node {
    int node = 0;
    Text cpus;
    std::uint64_t memory_bytes = 0;
  };
  struct Numa {
    int nodes = 1;
    std::vector<Node> layout;
  };
  struct Memory {
    std::optional<std::uint64_t> lock_limit_bytes;  ///< Empty if there is no limit.
    Text transparent_huge_pages;
    Text free_huge_2m;
    Text free_huge_1g;
  };
  struct Gpu {
    std::string name;
    std::string uuid;
    bool nvml = false;
    Text numa_node;
    std::string compute_capability;  ///< As "9.0".
    std::uint64_t memory_bytes = 0;
    std::uint64_t l2_bytes = 0;
    std::uint32_t multiprocessors = 0;
  };
  struct Link {
    Text max_speed;
    Text width;
    std::optional<std::uint32_t> generation;
  };

  std::string host;
  Cpu cpu;
  Numa numa;
  Memory memory;
  std::string toolkit;  ///< CUDA's versions are written as "13.0".
  Text driver;
  Text driver_cuda;
  bool launches_may_block = false;
  std::optional<Gpu> gpu;
  std::optional<Link> link;
  Text no_gpu;  ///< Why there is none.
  Ceilings ceilings_gb_per_s;

  [[nodiscard]] Text gpu_model() const { return gpu ? Text(gpu->name) : std::nullopt; }
};

OPSWEEP_JSON_FIELDS(Ceilings, device_read, device_write, to_gpu, from_gpu, host_read, host_write)
OPSWEEP_JSON_FIELDS(Machine::Cpu, model, threads)
OPSWEEP_JSON_FIELDS(Machine::Node, node, cpus, memory_bytes)
OPSWEEP_JSON_FIELDS(Machine::Numa, nodes, layout)
OPSWEEP_JSON_FIELDS(Machine::Memory, lock_limit_bytes, transparent_huge_pages, free_huge_2m, free_huge_1g)
OPSWEEP_JSON_FIELDS(Machine::Gpu, name, uuid, nvml, numa_node, compute_capability, memory_bytes, l2_bytes,
                    multiprocessors)
OPSWEEP_JSON_FIELDS(Machine::Link, max_speed, width, generation)
OPSWEEP_JSON_FIELDS(Machine, host, cpu, numa, memory, toolkit, driver, driver_cuda, launches_may_block, gpu,
                    link, no_gpu, ceilings_gb_per_s)

}  // namespace opsweep
