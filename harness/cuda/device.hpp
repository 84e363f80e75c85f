#pragma once

#include <cstdint>
#include <string>

namespace opsweep {

/// What a variant may shape its launches by. The defaults are an H100's, for planning without a GPU.
struct GpuLimits {
  int compute_capability = 90;  ///< 90 for 9.0
  std::uint32_t multiprocessors = 132;
  std::uint32_t threads_per_multiprocessor = 2048;
  std::uint32_t shared_bytes_per_block = 227 * 1024;
  std::uint64_t l2_bytes = 50 << 20;
  /// Whether the modules in use are for an older GPU than Hopper, whatever this one is.
  bool has_portable_modules = false;

  [[nodiscard]] bool has_bulk_copies() const { return compute_capability >= 90 && !has_portable_modules; }
  /// In the A100, H100 and B200, each half of the L2 keeps its own copy of what its multiprocessors read.
  [[nodiscard]] bool has_split_l2() const {
    return compute_capability == 80 || compute_capability / 10 == 9 || compute_capability / 10 == 10;
  }
};

/// The first visible GPU, and all that the code assumes of it. A test can make one up.
struct Device {
  /// Starts CUDA on it. Throws Unsupported, with the remedy, if there is none to use.
  static Device open();

  [[nodiscard]] static std::uint64_t free_bytes();

  std::string name;
  std::string pci_address;
  std::uint64_t memory_bytes = 0;
  GpuLimits limits;
  bool faults_in_unified_memory = false;
  bool reads_pageable_memory = false;
  /// As a GH200, whose memory is a NUMA node. Registering pins nothing there, and the driver moves to that
  /// node the host pages that no policy holds.
  bool attracts_host_pages = false;
  /// Whether kernels reach registered memory at the host's address, which under WSL2 they do not.
  bool shares_registered_addresses = true;
};

/// The newest CUDA version that the driver supports, as 13000 for 13.0; 0 without a driver.
int driver_version();

std::string cuda_version_text(int version);

}  // namespace opsweep
