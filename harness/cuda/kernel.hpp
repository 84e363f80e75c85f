#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include "harness/cuda/stream.hpp"

struct CUfunc_st;

namespace opsweep {

struct LaunchShape {
  std::uint32_t grid = 1;
  std::uint32_t block = 1;
  std::uint32_t shared_bytes = 0;
};

/// An entry of a loaded module, valid as long as the module.
class Function {
 public:
  Function() = default;
  Function(CUfunc_st* handle, std::string name) : handle_(handle), name_(std::move(name)) {}

  /// Throws unless the entry takes a parameter of `bytes`.
  void expect_parameter(std::size_t bytes) const;
  void launch(const Stream& stream, const LaunchShape& shape, const void* argument, std::size_t bytes) const;

 private:
  CUfunc_st* handle_ = nullptr;
  std::string name_;
};

/// An entry that takes one struct, which host and kernel compile from the same header.
template <class Arguments>
class Kernel {
  static_assert(std::is_trivially_copyable_v<Arguments>, "a kernel's arguments are copied byte by byte");

 public:
  Kernel() = default;
  explicit Kernel(Function function) : function_(std::move(function)) {
    function_.expect_parameter(sizeof(Arguments));
  }

  void launch(const Stream& stream, const LaunchShape& shape, const Arguments& arguments) const {
    function_.launch(stream, shape, &arguments, sizeof arguments);
  }

 private:
  Function function_;
};

}  // namespace opsweep
