#pragma once

#include <optional>
#include <string>
#include <vector>

namespace opsweep {

/// The versions that decide whether the GPU variants can run. CUDA's are written as "13.0".
struct Versions {
  std::string toolkit;
  std::optional<std::string> driver_cuda;         ///< Empty without a driver.
  std::optional<std::string> compute_capability;  ///< Empty without a usable GPU.
  int oldest_target = 0;                          ///< Of the modules; 75 for compute_75.
};

/// What keeps the GPU variants from running, each with what to do about it.
std::vector<std::string> remedies_for(const Versions& versions);

}  // namespace opsweep
