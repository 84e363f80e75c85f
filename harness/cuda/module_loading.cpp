#include "harness/cuda/module_loading.hpp"

#include <fmt/format.h>

#include <array>
#include <vector>

#include "harness/cuda/driver.hpp"
#include "harness/cuda/error.hpp"

namespace opsweep {

CUmodule load_code(const std::string& code, const std::string& name) {
  std::array<char, 4096> log{};
  std::vector options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes the size in place of a pointer.
  std::vector<void*> values{log.data(), reinterpret_cast<void*>(log.size() - 1)};
#if CUDA_VERSION >= 13000
  // Compiling PTX is most of a cold start. The value 0 gives it every CPU.
  options.push_back(CU_JIT_SPLIT_COMPILE);
  values.push_back(nullptr);
#endif
  CUmodule module = nullptr;
  const CUresult status = OPSWEEP_DRIVER(cuModuleLoadDataEx)(&module, code.c_str(), options.size(),
                                                             options.data(), values.data());
  try {
    check(status, "load " + name);
  } catch (const CudaError& error) {
    const std::string message =
        log[0] == '\0' ? error.what() : fmt::format("{}; the driver's log: {}", error.what(), log.data());
    if (status == CUDA_ERROR_UNSUPPORTED_PTX_VERSION) throw Unsupported(message);
    throw CudaError(message);
  }
  return module;
}

CUfunction find_function(CUmodule module, const std::string& entry, const std::string& module_name,
                         std::uint32_t shared_bytes_per_block) {
  CUfunction handle = nullptr;
  check(OPSWEEP_DRIVER(cuModuleGetFunction)(&handle, module, entry.c_str()),
        fmt::format("find the entry {} in {}", entry, module_name));
  int static_bytes = 0;
  check(OPSWEEP_DRIVER(cuFuncGetAttribute)(&static_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, handle),
        "read the shared memory of " + entry);
  check(OPSWEEP_DRIVER(cuFuncSetAttribute)(handle, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                           static_cast<int>(shared_bytes_per_block) - static_bytes),
        "raise the shared memory limit of " + entry);
  return handle;
}

}  // namespace opsweep
