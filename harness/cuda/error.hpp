#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>
#include <string_view>

#include "harness/core/errors.hpp"

namespace opsweep {

class CudaError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws OutOfMemory or CudaError unless `status` is success. `attempt` completes "cannot ...".
void check(cudaError_t status, std::string_view attempt);

}  // namespace opsweep
