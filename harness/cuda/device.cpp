#include "harness/cuda/device.hpp"

#include <fmt/core.h>

#include "harness/cuda/error.hpp"

namespace opsweep {

int driver_version() {
  int version = 0;
  check(cudaDriverGetVersion(&version), "read the driver's version");
  return version;
}

std::string cuda_version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

Device Device::open() {
  // Without a driver every other call says that the driver is too old.
  if (driver_version() == 0) throw Unsupported("no NVIDIA driver is installed");
  const cudaError_t status = cudaSetDevice(0);
  if (status == cudaErrorInsufficientDriver) {
    throw Unsupported(fmt::format("the driver supports CUDA {}, but this build needs {}; update the driver",
                                  cuda_version_text(driver_version()), cuda_version_text(CUDART_VERSION)));
  }
  if (status != cudaSuccess) throw Unsupported(fmt::format("no usable GPU: {}", cudaGetErrorString(status)));

  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, 0), "read the GPU's properties");
  return {
      .name = properties.name,
      .pci_address = fmt::format("{:04x}:{:02x}:{:02x}.0", properties.pciDomainID, properties.pciBusID,
                                 properties.pciDeviceID),
      .memory_bytes = properties.totalGlobalMem,
      .limits = {.compute_capability = properties.major * 10 + properties.minor,
                 .multiprocessors = static_cast<std::uint32_t>(properties.multiProcessorCount),
                 .threads_per_multiprocessor =
                     static_cast<std::uint32_t>(properties.maxThreadsPerMultiProcessor),
                 .shared_bytes_per_block = static_cast<std::uint32_t>(properties.sharedMemPerBlockOptin),
                 .l2_bytes = static_cast<std::uint64_t>(properties.l2CacheSize)},
      .faults_in_unified_memory = properties.concurrentManagedAccess != 0,
      .reads_pageable_memory = properties.pageableMemoryAccess != 0,
      .attracts_host_pages =
          properties.pageableMemoryAccessUsesHostPageTables != 0 && properties.integrated == 0,
      .shares_registered_addresses = properties.canUseHostPointerForRegisteredMem != 0,
  };
}

std::uint64_t Device::free_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "read the GPU's free memory");
  return free;
}

}  // namespace opsweep
