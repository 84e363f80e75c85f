#include "harness/cuda/driver.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/cuda/device.hpp"
#include "harness/cuda/error.hpp"

namespace opsweep {

void* driver_entry_point(const char* name) {
  // Those that OPSWEEP_DRIVER names have the same signatures in every toolkit that we build with.
  constexpr int kApiVersion = 12080;
  // Asking an older driver for that version is an invalid argument, which would hide the remedy.
  const int version = std::min(kApiVersion, driver_version());
  void* entry = nullptr;
  check(cudaGetDriverEntryPointByVersion(name, &entry, version, cudaEnableDefault, nullptr),
        fmt::format("look up {}", name));
  if (entry == nullptr) throw Unsupported(fmt::format("the driver has no {}; update it", name));
  return entry;
}

void check(CUresult status, std::string_view attempt) {
  if (status == CUDA_SUCCESS) return;
  const char* text = nullptr;
  OPSWEEP_DRIVER(cuGetErrorString)(status, &text);
  const auto message = fmt::format("cannot {}: {} (driver error {})", attempt,
                                   text != nullptr ? text : "unknown error", static_cast<int>(status));
  if (status == CUDA_ERROR_OUT_OF_MEMORY) throw OutOfMemory(message);
  throw CudaError(message);
}

}  // namespace opsweep
