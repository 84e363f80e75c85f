// Mistakes that show before anything is launched. Each check throws InputError, and none needs a GPU.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "harness/module/module_image.hpp"

namespace opsweep {

template <class T>
class LaunchablePtr;

/// One number converts to it, for the usual launch in one dimension.
struct Extent {
  Extent(std::uint32_t width = 1, std::uint32_t height = 1, std::uint32_t depth = 1)
      : x(width), y(height), z(depth) {}
  std::uint32_t x, y, z;
};

struct LaunchConfig {
  Extent grid;
  Extent block;
  std::uint32_t shared_bytes = 0;
};

template <class T>
inline constexpr ArgumentKind argument_kind_of = std::is_floating_point_v<T> ? ArgumentKind::floating
                                                 : std::is_integral_v<T>     ? ArgumentKind::integer
                                                 : std::is_pointer_v<T>      ? ArgumentKind::pointer
                                                                             : ArgumentKind::unknown;
template <class T>
inline constexpr ArgumentKind argument_kind_of<LaunchablePtr<T>> = ArgumentKind::pointer;

/// The value of one parameter.
struct KernelArgument {
  template <class T>
  static KernelArgument of(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>, "a kernel's arguments are copied byte by byte");
    const auto bytes = std::as_bytes(std::span<const T, 1>(&value, 1));
    return {{bytes.begin(), bytes.end()}, argument_kind_of<T>};
  }

  std::vector<std::byte> bytes;
  ArgumentKind kind = ArgumentKind::unknown;
};

/// Their number and sizes, and their kinds where both sides know them. Null pointers will do.
void check_arguments(const EntryInfo& entry, std::span<const KernelArgument> arguments);

/// Against the entry's launch bound, and the limits that every GPU has.
void check_config(const EntryInfo& entry, const LaunchConfig& config);

/// That `bytes` from `offset` lie within the symbol.
void check_range(const SymbolInfo& symbol, std::uint64_t offset, std::uint64_t bytes);

/// That PTX is not too new for the driver. Takes `driver_version()`, and passes for 0, which is no driver.
void check_driver(const ModuleImage& image, int driver_version);

/// That the module's target suits a GPU of this compute capability.
void check_target(const ModuleImage& image, int compute_capability);

}  // namespace opsweep
