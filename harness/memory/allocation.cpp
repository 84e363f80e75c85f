#include "harness/memory/allocation.hpp"

#include <fmt/core.h>

#include "harness/cuda/device.hpp"
#include "harness/cuda/error.hpp"
#include "harness/memory/host_pages.hpp"
#include "harness/memory/hybrid_range.hpp"

namespace opsweep {
namespace {

#if CUDART_VERSION >= 13000
cudaMemLocation location_of(Side side) {
  return {side == Side::gpu ? cudaMemLocationTypeDevice : cudaMemLocationTypeHost, 0};
}
#else
int location_of(Side side) { return side == Side::gpu ? 0 : cudaCpuDeviceId; }
#endif

std::string attempt_to_allocate(MemoryKind kind, std::uint64_t bytes) {
  return fmt::format("allocate {} bytes of {} memory", bytes, name_of(kind));
}

/// Has the GPU read the pages where they are. With HMM it would otherwise take pageable ones too, for good.
void keep_on_host(const void* data, std::uint64_t bytes) {
  check(cudaMemAdvise(data, bytes, cudaMemAdviseSetPreferredLocation, location_of(Side::host)),
        "keep pages on the host");
  check(cudaMemAdvise(data, bytes, cudaMemAdviseSetAccessedBy, location_of(Side::gpu)),
        "map pages for the GPU");
}

std::shared_ptr<void> allocate_pageable(const MemorySpec& spec, std::uint64_t bytes) {
  auto pages = map_host_pages(bytes, spec.pages, spec.numa);
  if (spec.access == Access::mapped) keep_on_host(pages.get(), bytes);
  return pages;
}

std::shared_ptr<void> allocate_pinned(const MemorySpec& spec, std::uint64_t bytes) {
  static const bool can_register = Device::open().shares_registered_addresses;
  if (!can_register) {
    void* data = nullptr;
    check(cudaHostAlloc(&data, bytes, cudaHostAllocMapped), attempt_to_allocate(spec.kind, bytes));
    return {data, cudaFreeHost};
  }
  // Registering our own pages lets the user choose them, and is several times faster than cudaHostAlloc.
  const auto pages = map_host_pages(bytes, spec.pages, spec.numa);
  check(cudaHostRegister(pages.get(), bytes, cudaHostRegisterMapped), attempt_to_allocate(spec.kind, bytes));
  return {pages.get(), [pages](void* data) { cudaHostUnregister(data); }};
}

std::shared_ptr<void> allocate_unified(const MemorySpec& spec, std::uint64_t bytes) {
  if (bytes > Device::free_bytes()) {
    throw OutOfMemory(
        fmt::format("will not {}: the GPU has less free", attempt_to_allocate(spec.kind, bytes)));
  }
  void* data = nullptr;
  check(cudaMallocManaged(&data, bytes), attempt_to_allocate(spec.kind, bytes));
  std::shared_ptr<void> owner(data, cudaFree);
  if (spec.access == Access::mapped) keep_on_host(data, bytes);
  return owner;
}

std::shared_ptr<void> allocate(const MemorySpec& spec, std::uint64_t bytes) {
  if (bytes == 0) return nullptr;
  if (spec.kind == MemoryKind::host) return allocate_pageable(spec, bytes);
  if (spec.kind == MemoryKind::pinned) return allocate_pinned(spec, bytes);
  if (spec.kind == MemoryKind::unified) return allocate_unified(spec, bytes);
  if (spec.kind == MemoryKind::hybrid) return map_hybrid_range(bytes, spec.device_bytes, spec.numa.node);
  void* data = nullptr;
  check(cudaMalloc(&data, bytes), attempt_to_allocate(spec.kind, bytes));
  return {data, cudaFree};
}

}  // namespace

std::string_view name_of(MemoryKind kind) {
  constexpr std::string_view kNames[] = {"host", "pinned", "unified", "device", "hybrid"};
  return kNames[static_cast<int>(kind)];
}

Allocation::Allocation(const MemorySpec& spec, std::uint64_t bytes)
    : spec_(spec), bytes_(bytes), data_(allocate(spec, bytes)) {}

void Allocation::restore(const Stream& stream) const {
  if (kind() != MemoryKind::unified) return;
  prefetch(stream, data(), bytes(), spec_.access == Access::resident ? Side::gpu : Side::host);
}

void prefetch(const Stream& stream, const void* data, std::uint64_t bytes, Side target) {
  if (bytes == 0) return;
#if CUDART_VERSION >= 13000
  check(cudaMemPrefetchAsync(data, bytes, location_of(target), 0, stream.get()), "move unified pages");
#else
  check(cudaMemPrefetchAsync(data, bytes, location_of(target), stream.get()), "move unified pages");
#endif
}

}  // namespace opsweep
