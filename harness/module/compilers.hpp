// The two compilers of a .cu file. Each throws CompileError, or Unsupported if it cannot be used at all.
#pragma once

#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace opsweep {

struct Compilation {
  std::string source;
  std::filesystem::path name;
  std::vector<std::filesystem::path> include_folders;  ///< Absolute, and without the toolkit's.
  std::map<std::string, std::string> defines;
  /// `sm_90a` for machine code, or `compute_90` for PTX alone.
  std::string target;
};

struct Compiled {
  std::string ptx;
  std::string cubin;  ///< Empty for a GPU that is newer than the toolkit, whose driver compiles the PTX.
  std::string log;
  std::string host_library;  ///< A shared library, if the file has a host entry point.
};

/// Its text is the compiler's log.
class CompileError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// With `linkable`, the PTX marks the variables that other files could name.
Compiled compile_with_nvrtc(const Compilation& compilation, bool linkable = false);

/// For a file that has host code too. It reads the file `name`, and not the source in memory.
Compiled compile_with_nvcc(const Compilation& compilation);

/// The greatest compute capability that the toolkit has, up to that one.
int nearest_target(int compute_capability);

/// Each changes whenever that compiler, or what opsweep gives it besides a Compilation, does. Neither opens
/// it.
std::string nvrtc_identity();
std::string nvcc_identity();

}  // namespace opsweep
