#pragma once

#include <limits>
#include <span>
#include <stdexcept>
#include <vector>

#include "harness/memory/allocation.hpp"
#include "harness/memory/copy.hpp"
#include "ptx/launchable.hpp"

namespace opsweep {

/// Owns `size` items in one kind of memory. Every operation has finished when it returns; none waits for
/// kernels, so finish those first.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>, "a buffer's items are copied byte by byte");

 public:
  /// The items start with no particular value.
  Buffer(const MemorySpec& memory, u64 size) : allocation_(memory, bytes_for(size)) {}

  [[nodiscard]] MemoryKind kind() const { return allocation_.kind(); }
  [[nodiscard]] u64 size() const { return allocation_.bytes() / sizeof(T); }
  [[nodiscard]] const Allocation& allocation() const { return allocation_; }

  void write(std::span<const T> items, u64 offset = 0) {
    const CopyRange range{.target = offset, .count = items.size()};
    copy_ranges(region(), {std::as_bytes(items).data(), items.size(), MemoryKind::host}, sizeof(T),
                {&range, 1});
  }

  void read(std::span<T> items, u64 offset = 0) const {
    const CopyRange range{.source = offset, .count = items.size()};
    copy_ranges({std::as_writable_bytes(items).data(), items.size(), MemoryKind::host}, region(), sizeof(T),
                {&range, 1});
  }

  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> items(size());
    read(items);
    return items;
  }

  void clear() { clear_bytes({allocation_.data(), allocation_.bytes(), kind()}); }

  /// Target ranges must not overlap each other or, within one buffer, the source ranges.
  void copy_from(const Buffer& source, std::span<const CopyRange> ranges) {
    copy_ranges(region(), source.region(), sizeof(T), ranges);
  }
  void copy_from(const Buffer& source, const CopyRange& range) { copy_from(source, {&range, 1}); }

  /// Throws for pageable host memory, which a kernel would fault on.
  [[nodiscard]] LaunchableSpan<T> launchable() {
    return LaunchableSpan<T>::from_raw(data_if(kind() != MemoryKind::host, "a kernel"), size());
  }
  [[nodiscard]] LaunchableSpan<const T> launchable() const {
    return LaunchableSpan<const T>::from_raw(data_if(kind() != MemoryKind::host, "a kernel"), size());
  }

  /// Throws for device and hybrid memory.
  [[nodiscard]] std::span<T> on_host() { return {data_if(cpu_can_reach(kind()), "the CPU"), size()}; }
  [[nodiscard]] std::span<const T> on_host() const {
    return {data_if(cpu_can_reach(kind()), "the CPU"), size()};
  }

 private:
  static u64 bytes_for(u64 size) {
    if (size > std::numeric_limits<u64>::max() / 2 / sizeof(T))
      throw std::length_error("a buffer is too large");
    return size * sizeof(T);
  }

  [[nodiscard]] T* data_if(bool within_reach, const std::string& reader) const {
    if (!within_reach) {
      throw std::invalid_argument(reader + " cannot reach " + std::string(name_of(kind())) +
                                  " memory; copy it, or use pinned or unified memory");
    }
    return reinterpret_cast<T*>(allocation_.data());
  }

  [[nodiscard]] Region<std::byte> region() { return {allocation_.data(), size(), kind()}; }
  [[nodiscard]] Region<const std::byte> region() const { return {allocation_.data(), size(), kind()}; }

  Allocation allocation_;
};

}  // namespace opsweep
