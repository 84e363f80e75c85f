#include "harness/memory/copy.hpp"

#include <cudaTypedefs.h>
#include <fmt/core.h>

#include <cstring>

#include "harness/cuda/driver.hpp"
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

void copy_batch(const Stream& stream, std::span<const Span> spans) {
  // CUDA 13 gave it another signature, and drivers keep this one too.
  static const auto queue =
      reinterpret_cast<PFN_cuMemcpyBatchAsync_v12080>(driver_entry_point("cuMemcpyBatchAsync"));
  std::vector<CUdeviceptr> targets;
  std::vector<CUdeviceptr> sources;
  std::vector<std::size_t> sizes;
  for (const Span& span : spans) {
    targets.push_back(reinterpret_cast<CUdeviceptr>(span.target));
    sources.push_back(reinterpret_cast<CUdeviceptr>(span.source));
    sizes.push_back(span.bytes);
  }
  CUmemcpyAttributes in_stream_order{.srcAccessOrder = CU_MEMCPY_SRC_ACCESS_ORDER_STREAM};
  std::size_t first = 0;
  std::size_t failed = 0;
  check(queue(targets.data(), sources.data(), sizes.data(), sizes.size(), &in_stream_order, &first, 1,
              &failed, stream.get()),
        "queue a batch of copies");
}

void fill_bytes(const Stream& stream, void* address, u64 bytes, u8 value) {
  if (bytes != 0) check(cudaMemsetAsync(address, value, bytes, stream.get()), "fill a buffer");
}

}  // namespace opsweep
