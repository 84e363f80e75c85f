#pragma once

#include <string>
#include <vector>

namespace opsweep {

struct Compiled {
  std::string ptx;
  std::string cubin;  ///< Empty for a GPU that is newer than NVRTC, whose driver compiles the PTX.
  std::string log;
};

/// Throws InputError with the compiler's messages, or Unsupported.
Compiled compile_with_nvrtc(const std::string& source, const std::string& name,
                            std::vector<std::string> flags, int compute_capability);

/// Changes whenever NVRTC, or what opsweep gives it besides the arguments above, does. Does not open it.
std::string nvrtc_identity();

}  // namespace opsweep
