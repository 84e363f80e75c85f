#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "operators/query/layout.hpp"

namespace opsweep::query {

constexpr u32 kScanThreads = 1024;

/// How a block of the scan gathers its groups in shared memory.
struct GroupMemory {
  std::string type;  ///< In the kernel's source.
  u64 bytes;
  u32 threads;
  bool is_private;  ///< Whether each thread has groups of its own, and needs no atomics.
};

/// `selectivity` is the share of the rows that reach the groups.
inline GroupMemory plan_group_memory(const GroupLayout& groups, double selectivity, u64 shared_bytes) {
  const u64 words = groups.state_words.size();
  const u64 thread_bytes = sizeof(u64) * words * groups.first_size;
  // Where many rows reach the groups, sparing them the atomics is worth most of the shared memory, and half
  // the threads.
  const bool is_busy = selectivity > 0.1;
  const u64 room = is_busy ? shared_bytes * 3 / 4 : shared_bytes / 7;
  const u32 threads = is_busy && thread_bytes * kScanThreads > room ? kScanThreads / 2 : kScanThreads;
  if (groups.is_direct && thread_bytes * threads <= room)
    return {fmt::format("PrivateGroups<{}, {}, kThreads>", groups.first_size, words), thread_bytes * threads,
            threads, true};
  const u64 entry_bytes = sizeof(u64) * words + sizeof(u32);
  const u64 entries = std::bit_floor(std::min<u64>(shared_bytes / 10, 20 << 10) / entry_bytes);
  return {fmt::format("CachedGroups<{}, {}>", entries, words), entries * entry_bytes, kScanThreads, false};
}

}  // namespace opsweep::query
