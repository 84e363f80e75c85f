#include "harness/memory/allocation.hpp"

#include <fmt/core.h>

#include "harness/cuda/device.hpp"
#include "harness/cuda/error.hpp"
#include "harness/memory/host_pages.hpp"

namespace opsweep {
namespace {

std::string attempt_to_allocate(MemoryKind kind, std::uint64_t bytes) {
  return fmt::format("allocate {} bytes of {} memory", bytes, name_of(kind));
}

// Registering our own huge pages is several times faster than cudaHostAlloc.
void* allocate_pinned(std::uint64_t bytes) {
  void* data = map_host_pages(bytes);
  const cudaError_t status = cudaHostRegister(data, bytes, cudaHostRegisterMapped);
  if (status != cudaSuccess) unmap_host_pages(data, bytes);
  check(status, attempt_to_allocate(MemoryKind::pinned, bytes));
  return data;
}

void* allocate(MemoryKind kind, std::uint64_t bytes) {
  if (bytes == 0) return nullptr;
  if (kind == MemoryKind::host) return map_host_pages(bytes);
  if (kind == MemoryKind::pinned) return allocate_pinned(bytes);
  if (kind == MemoryKind::unified && bytes > Device::free_bytes()) {
    throw OutOfMemory(fmt::format("will not {}: the GPU has less free", attempt_to_allocate(kind, bytes)));
  }
  void* data = nullptr;
  check(kind == MemoryKind::device ? cudaMalloc(&data, bytes) : cudaMallocManaged(&data, bytes),
        attempt_to_allocate(kind, bytes));
  return data;
}

}  // namespace

std::string_view name_of(MemoryKind kind) {
  constexpr std::string_view kNames[] = {"host", "pinned", "unified", "device"};
  return kNames[static_cast<int>(kind)];
}

Allocation::Allocation(MemoryKind kind, std::uint64_t bytes)
    : data_(static_cast<std::byte*>(allocate(kind, bytes)), {kind, bytes}) {}

void Allocation::Release::operator()(std::byte* data) const {
  if (kind == MemoryKind::pinned) cudaHostUnregister(data);
  if (kind == MemoryKind::host || kind == MemoryKind::pinned) {
    unmap_host_pages(data, bytes);
  } else {
    cudaFree(data);
  }
}

void Allocation::send_to_host(const Stream& stream) const {
  if (kind() != MemoryKind::unified || bytes() == 0) return;
#if CUDART_VERSION >= 13000
  const cudaError_t status =
      cudaMemPrefetchAsync(data(), bytes(), {cudaMemLocationTypeHost, 0}, 0, stream.get());
#else
  const cudaError_t status = cudaMemPrefetchAsync(data(), bytes(), cudaCpuDeviceId, stream.get());
#endif
  check(status, "move unified pages to the host");
}

}  // namespace opsweep
