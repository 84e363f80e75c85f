#include "harness/sweep/remedies.hpp"

#include <fmt/core.h>

#include <utility>

namespace opsweep {
namespace {

std::pair<int, int> major_and_minor(const std::string& version) {
  return {std::stoi(version), std::stoi(version.substr(version.find('.') + 1))};
}

}  // namespace

std::vector<std::string> remedies_for(const Versions& versions) {
  const auto& [toolkit, driver_cuda, compute_capability, oldest_target] = versions;
  if (!driver_cuda) {
    return {fmt::format(
        "There is no NVIDIA driver. Install one for CUDA {} or later; in a container, pass the GPU in, "
        "as with `docker run --gpus all`. The CPU variants run without it.",
        toolkit)};
  }
  std::vector<std::string> remedies;
  if (major_and_minor(*driver_cuda) < major_and_minor(toolkit)) {
    remedies.push_back(
        fmt::format("The driver compiles PTX up to CUDA {0}, and the modules are from CUDA {1}. Update the "
                    "driver, or rebuild with a toolkit from 12.8 on that is no newer than {0}.",
                    *driver_cuda, toolkit));
  } else if (!compute_capability) {
    remedies.emplace_back(
        "The driver offers no GPU. Check `nvidia-smi` and CUDA_VISIBLE_DEVICES; under a scheduler, ask for a "
        "GPU.");
  }
  if (compute_capability &&
      major_and_minor(*compute_capability) < std::pair(oldest_target / 10, oldest_target % 10)) {
    remedies.push_back(
        fmt::format("The GPU has compute capability {}, and the oldest modules are for compute_{}. {}",
                    *compute_capability, oldest_target,
                    major_and_minor(*compute_capability).first >= 7
                        ? "Rebuild with CUDA 12.8 or 12.9, which give modules for compute_70."
                        : "Use a GPU of 7.0 or later."));
  }
  return remedies;
}

}  // namespace opsweep
