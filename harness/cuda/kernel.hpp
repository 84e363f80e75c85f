#pragma once

#include <string>
#include <type_traits>

#include "harness/cuda/error.hpp"
#include "harness/cuda/loaded_module.hpp"

namespace opsweep {

struct LaunchShape {
  std::uint32_t grid = 1;
  std::uint32_t block = 1;
  std::uint32_t shared_bytes = 0;
  /// Whether it may start once the kernel before it allows; see ptx/overlap.cuh. This needs sm_90.
  bool may_overlap = false;
};

/// An entry that takes one struct, which host and kernel compile from the same header. It is checked once, so
/// that a launch costs no more than the driver's call.
template <class Arguments>
class Kernel {
  static_assert(std::is_trivially_copyable_v<Arguments>, "a kernel's arguments are copied byte by byte");

 public:
  Kernel() = default;
  explicit Kernel(Entry entry) : entry_(std::move(entry)) {
    const EntryInfo& info = entry_.info();
    if (info.parameters.size() != 1 || info.parameters.front().bytes != sizeof(Arguments)) {
      throw CudaError(info.name + " does not take one parameter of " + std::to_string(sizeof(Arguments)) +
                      " bytes; rebuild its module");
    }
  }

  void launch(const Stream& stream, const LaunchShape& shape, const Arguments& arguments) const {
    void* values[] = {const_cast<Arguments*>(&arguments)};
    entry_.queue(stream, {shape.grid, shape.block, shape.shared_bytes}, values,
                 {.may_overlap = shape.may_overlap});
  }

 private:
  Entry entry_;
};

}  // namespace opsweep
