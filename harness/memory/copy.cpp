#include "harness/memory/copy.hpp"

#include <fmt/core.h>

#include <cstring>

#include "harness/cuda/error.hpp"

namespace opsweep {
namespace {

void check_bounds(u64 first, u64 count, u64 items) {
  if (first > items || count > items - first) {
    throw std::out_of_range(fmt::format("cannot copy {} items at {} in a buffer of {}", count, first, items));
  }
}

}  // namespace

void copy_ranges(Region<std::byte> target, Region<const std::byte> source, u64 item_bytes,
                 std::span<const CopyRange> ranges) {
  for (const CopyRange& range : ranges) {
    check_bounds(range.source, range.count, source.items);
    check_bounds(range.target, range.count, target.items);
  }
  const bool by_cpu = is_in_host_pages(target.kind) && is_in_host_pages(source.kind);
  for (const CopyRange& range : ranges) {
    if (range.count == 0) continue;
    std::byte* to = target.data + range.target * item_bytes;
    const std::byte* from = source.data + range.source * item_bytes;
    if (by_cpu) {
      std::memmove(to, from, range.count * item_bytes);
    } else {
      check(cudaMemcpyAsync(to, from, range.count * item_bytes, cudaMemcpyDefault, cudaStreamPerThread),
            "copy between buffers");
    }
  }
  if (!by_cpu) check(cudaStreamSynchronize(cudaStreamPerThread), "finish a copy between buffers");
}

void clear_bytes(Region<std::byte> target) {
  if (target.items == 0) return;
  if (is_in_host_pages(target.kind)) {
    std::memset(target.data, 0, target.items);
    return;
  }
  check(cudaMemsetAsync(target.data, 0, target.items, cudaStreamPerThread), "clear a buffer");
  check(cudaStreamSynchronize(cudaStreamPerThread), "finish clearing a buffer");
}

void copy_bytes(const Stream& stream, void* target, const void* source, u64 bytes) {
  if (bytes != 0)
    check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, stream.get()), "queue a copy");
}

void fill_bytes(const Stream& stream, void* address, u64 bytes, u8 value) {
  if (bytes != 0) check(cudaMemsetAsync(address, value, bytes, stream.get()), "fill a buffer");
}

}  // namespace opsweep
