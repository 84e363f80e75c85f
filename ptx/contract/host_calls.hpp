// The calls between the harness and a module's host code. Another compiler may have built that, so no type of
// the standard library and no exception crosses here.
#pragma once

#include "ptx/portable.hpp"

namespace opsweep::v2 {

/// A call that fails gives null or false, and the harness keeps the cause.
struct HostCalls {
  void* harness;
  void* stream;
  void* (*allocate)(void* harness, const char* name, u64 bytes);
  void (*release)(void* harness, void* memory);
  u64* (*counter)(void* harness, const char* name);
  bool (*phase)(void* harness, const char* name);
  bool (*for_each_chunk)(void* harness, u32 input, bool (*visit)(void* visitor), void* visitor);
  /// The entry point has thrown. `message` is null if that was because a call above failed.
  void (*fail)(void* harness, const char* message);
};

using HostEntry = void (*)(const void* job, const HostCalls* calls);

}  // namespace opsweep::v2
