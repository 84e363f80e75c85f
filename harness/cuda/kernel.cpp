#include "harness/cuda/kernel.hpp"

#include <fmt/core.h>

#include "harness/cuda/driver.hpp"
#include "harness/cuda/error.hpp"

namespace opsweep {

void Function::expect_parameter(std::size_t bytes) const {
  // Asking for a second parameter would be an error that compute-sanitizer reports, so that check is left
  // to the launch.
  std::size_t offset = 0;
  std::size_t size = 0;
  check(OPSWEEP_DRIVER(cuFuncGetParamInfo)(handle_, 0, &offset, &size), "find the parameter of " + name_);
  if (size != bytes) {
    throw CudaError(fmt::format(
        "{} takes a parameter of {} bytes, but is given one of {}; rebuild its module", name_, size, bytes));
  }
}

void Function::launch(const Stream& stream, const LaunchShape& shape, const void* argument,
                      std::size_t bytes) const {
  void* packed[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, const_cast<void*>(argument), CU_LAUNCH_PARAM_BUFFER_SIZE,
                    &bytes, CU_LAUNCH_PARAM_END};
  const CUresult status = OPSWEEP_DRIVER(cuLaunchKernel)(handle_, shape.grid, 1, 1, shape.block, 1, 1,
                                                         shape.shared_bytes, stream.get(), nullptr, packed);
  if (status == CUDA_SUCCESS) return;
  check(status, fmt::format("launch {} with {} blocks of {} threads and {} bytes of shared memory", name_,
                            shape.grid, shape.block, shape.shared_bytes));
}

}  // namespace opsweep
