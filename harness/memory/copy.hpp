#pragma once

#include <span>
#include <vector>

#include "harness/cuda/stream.hpp"
#include "harness/memory/allocation.hpp"
#include "ptx/launchable.hpp"

namespace opsweep {

/// Positions and a length, in the items of what is copied.
struct CopyRange {
  u64 source = 0;
  u64 target = 0;
  u64 count = 0;
};

/// One end of a copy.
template <class Byte>
struct Region {
  Byte* data;
  u64 items;
  MemoryKind kind;
};

/// Copies between any two kinds of memory and waits. If a range is out of bounds, nothing is copied.
void copy_ranges(Region<std::byte> target, Region<const std::byte> source, u64 item_bytes,
                 std::span<const CopyRange> ranges);

/// Sets every byte to zero and waits.
void clear_bytes(Region<std::byte> target);

void fill_bytes(const Stream& stream, void* address, u64 bytes, u8 value);

/// Queues a fill of every byte.
template <class T>
void fill(const Stream& stream, LaunchableSpan<T> target, u8 value) {
  fill_bytes(stream, target.data().address(), target.size_bytes(), value);
}

void copy_bytes(const Stream& stream, void* target, const void* source, u64 bytes);

struct Span {
  const std::byte* source;
  std::byte* target;
  u64 bytes;
};

/// Queues many copies at once, which keeps the link busy even if each is only some tens of kilobytes.
void copy_batch(const Stream& stream, std::span<const Span> spans);

/// Queues a copy for the copy engine.
template <class T>
void copy(const Stream& stream, LaunchablePtr<T> target, LaunchableSpan<const T> source) {
  copy_bytes(stream, target.address(), source.data().address(), source.size_bytes());
}

/// Reads what kernels have finished writing.
template <class T>
void download(LaunchableSpan<const T> source, std::span<T> target) {
  const CopyRange all{.count = source.size()};
  copy_ranges({reinterpret_cast<std::byte*>(target.data()), target.size(), MemoryKind::host},
              {static_cast<const std::byte*>(source.data().address()), source.size(), MemoryKind::device},
              sizeof(T), {&all, 1});
}

template <class T>
std::vector<std::remove_const_t<T>> download(LaunchableSpan<T> source) {
  std::vector<std::remove_const_t<T>> items(source.size());
  download<std::remove_const_t<T>>(source, items);
  return items;
}

}  // namespace opsweep
