#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "harness/core/placement.hpp"
#include "harness/cuda/stream.hpp"
#include "harness/memory/numa.hpp"

namespace opsweep {

std::string_view name_of(MemoryKind kind);

/// A kind of memory, with the options that kind has.
struct MemorySpec {
  MemorySpec(MemoryKind memory) : kind(memory) {}

  MemoryKind kind;
  Pages pages = Pages::by_default;   ///< Host and pinned.
  NumaPolicy numa;                   ///< Host, pinned and hybrid.
  Access access = Access::in_place;  ///< Unified; `mapped` also for host memory that kernels read.
  std::uint64_t device_bytes = 0;    ///< Hybrid; a multiple of kHybridGranule.

  /// How much of an allocation of `bytes` is in GPU memory when the clock starts.
  [[nodiscard]] std::uint64_t bytes_on_gpu(std::uint64_t bytes) const {
    return kind == MemoryKind::device || access == Access::resident ? bytes : std::min(bytes, device_bytes);
  }

  auto operator<=>(const MemorySpec&) const = default;
};

/// Owns untyped memory, aligned to at least 256 bytes. Host memory needs no CUDA.
class Allocation {
 public:
  Allocation(const MemorySpec& spec, std::uint64_t bytes);
  Allocation(Allocation&&) = default;
  Allocation& operator=(Allocation&&) = default;

  [[nodiscard]] const MemorySpec& spec() const { return spec_; }
  [[nodiscard]] MemoryKind kind() const { return spec_.kind; }
  [[nodiscard]] std::uint64_t bytes() const { return data_ ? bytes_ : 0; }
  [[nodiscard]] std::byte* data() const { return static_cast<std::byte*>(data_.get()); }

  /// Moves unified pages to where their placement starts them. Other memory stays where it is.
  void restore(const Stream& stream) const;

 private:
  MemorySpec spec_;
  std::uint64_t bytes_;
  std::shared_ptr<void> data_;  ///< Never shared; it carries each kind's way of being freed.
};

constexpr bool cpu_can_reach(MemoryKind kind) {
  return kind != MemoryKind::device && kind != MemoryKind::hybrid;
}
constexpr bool is_in_host_pages(MemoryKind kind) {
  return kind == MemoryKind::host || kind == MemoryKind::pinned;
}

enum class Side : bool { host, gpu };

/// Queues the migration of a range of unified memory.
void prefetch(const Stream& stream, const void* data, std::uint64_t bytes, Side target);

}  // namespace opsweep
