#pragma once

#include <cuda.h>

#include <string_view>

namespace opsweep {

/// The address of a driver function, looked up through the runtime so that nothing links to libcuda.
void* driver_entry_point(const char* name);

/// Like `check` for the runtime's status codes.
void check(CUresult status, std::string_view attempt);

}  // namespace opsweep

/// The driver function `name`, looked up once.
#define OPSWEEP_DRIVER(name)                                                                           \
  ([] {                                                                                                \
    static const auto entry = reinterpret_cast<decltype(&(name))>(opsweep::driver_entry_point(#name)); \
    return entry;                                                                                      \
  }())
