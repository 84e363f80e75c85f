#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "harness/cuda/device.hpp"
#include "harness/cuda/stream.hpp"
#include "harness/module/launch_checks.hpp"

struct CUfunc_st;
struct CUmod_st;

namespace opsweep {

/// How the blocks of a launch may work together.
struct LaunchMode {
  /// Blocks in a cluster, which needs sm_90. With 0, the kernel's own attribute holds.
  std::uint32_t cluster = 0;
  bool is_cooperative = false;
  /// Whether it may start once the kernel before it allows; see ptx/overlap.cuh. This needs sm_90.
  bool may_overlap = false;
};

/// An entry with any signature. It keeps its module loaded.
class Entry {
 public:
  /// Cannot be launched.
  Entry() = default;

  [[nodiscard]] const EntryInfo& info() const { return info_; }

  /// Queues the kernel, or throws InputError if the arguments or the block do not fit it.
  void launch_with(const Stream& stream, const LaunchConfig& config,
                   std::span<const KernelArgument> arguments, const LaunchMode& mode = {}) const;

  template <class... Values>
  void launch(const Stream& stream, const LaunchConfig& config, const Values&... values) const {
    static_assert((!std::is_pointer_v<Values> && ...),
                  "pass a LaunchablePtr, which the GPU is known to reach");
    const std::array<KernelArgument, sizeof...(Values)> arguments{KernelArgument::of(values)...};
    launch_with(stream, config, arguments);
  }

  /// How many such blocks a multiprocessor runs at once; 0 if one needs more than it has.
  [[nodiscard]] std::uint32_t resident_blocks(std::uint32_t block, std::uint32_t shared_bytes) const;

  /// The blocks in a cluster that `__cluster_dims__` demands; 0 without it.
  [[nodiscard]] std::uint32_t required_cluster() const;
  /// How many clusters of such blocks the GPU runs at once. It also allows the entry clusters of that size.
  [[nodiscard]] std::uint32_t resident_clusters(std::uint32_t cluster, std::uint32_t block,
                                                std::uint32_t shared_bytes) const;

 private:
  friend class LoadedModule;
  template <class>
  friend class Kernel;

  /// Checks nothing.
  void queue(const Stream& stream, const LaunchConfig& config, void** values, const LaunchMode& mode) const;

  std::shared_ptr<CUmod_st> module_;
  CUfunc_st* handle_ = nullptr;
  EntryInfo info_;
  std::uint32_t max_shared_bytes_ = 0;
};

/// A `__constant__` or `__device__` variable. It keeps its module loaded. Reads and writes have finished when
/// they return, and do not wait for kernels. One past the end is an InputError.
class Symbol {
 public:
  [[nodiscard]] const SymbolInfo& info() const { return info_; }
  /// In GPU memory, for CUDA's own copies.
  [[nodiscard]] void* address() const { return address_; }

  void write_bytes(std::span<const std::byte> bytes, std::uint64_t offset = 0) const;
  void read_bytes(std::span<std::byte> bytes, std::uint64_t offset = 0) const;

  /// `offset` counts items.
  template <class T>
  void write(std::span<const T> items, std::uint32_t offset = 0) const {
    static_assert(std::is_trivially_copyable_v<T>, "a symbol's items are copied byte by byte");
    write_bytes(std::as_bytes(items), offset * sizeof(T));
  }

  template <class T>
  [[nodiscard]] std::vector<T> read() const {
    static_assert(std::is_trivially_copyable_v<T>, "a symbol's items are copied byte by byte");
    // Rounding up makes a size that is no multiple of the item's an error.
    std::vector<T> items((info_.bytes + sizeof(T) - 1) / sizeof(T));
    read_bytes(std::as_writable_bytes(std::span(items)));
    return items;
  }

 private:
  friend class LoadedModule;
  Symbol() = default;
  std::shared_ptr<CUmod_st> module_;
  void* address_ = nullptr;
  SymbolInfo info_;
};

/// A module on the GPU. Each load starts with fresh symbols.
class LoadedModule {
 public:
  /// Throws InputError if the module does not suit this driver or GPU, or if the driver rejects its code.
  LoadedModule(ModuleImage image, const Device& device);

  [[nodiscard]] const ModuleImage& image() const { return image_; }
  /// Names are looked up as in ModuleImage. The entry may use all the shared memory that a block can have.
  [[nodiscard]] Entry entry(std::string_view name) const;
  [[nodiscard]] Symbol symbol(std::string_view name) const;

 private:
  ModuleImage image_;
  std::uint32_t shared_bytes_per_block_;
  std::shared_ptr<CUmod_st> module_;
};

}  // namespace opsweep
