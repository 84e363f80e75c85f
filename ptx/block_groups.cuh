// Two ways for a block to gather groups in shared memory before they reach their GroupSlots. The whole block
// makes one, and calls `finish` last.
#pragma once

#include "ptx/group_slots.hpp"
#include "ptx/threads.cuh"

namespace opsweep {

/// For a few groups: every thread has a copy of each, and needs no atomics.
template <u32 kGroups, u32 kWords, u32 kThreads>
class PrivateGroups {
 public:
  struct Memory {
    u64 words[kGroups * kWords][kThreads];
  };

  __device__ PrivateGroups(Memory& memory, const GroupSlots& slots) : memory_(memory), slots_(slots) {
    for (auto& copies : memory.words) copies[threadIdx.x] = 0;
  }

  __device__ void add(u32 slot, const u64 (&values)[kWords]) {
#pragma unroll
    for (u32 word = 0; word < kWords; ++word) {
      u64& mine = memory_.words[slot * kWords + word][threadIdx.x];
      mine = slots_.combined(word, mine, values[word]);
    }
  }

  __device__ void finish() {
    __syncthreads();
    for (u32 i = warp_in_block(); i < kGroups * kWords; i += kThreads / kWarpSize) {
      const u32 word = i % kWords;
      u64 all = 0;
      for (u32 thread = lane(); thread < kThreads; thread += kWarpSize)
        all = slots_.combined(word, all, memory_.words[i][thread]);
      for (u32 distance = kWarpSize / 2; distance > 0; distance /= 2)
        all = slots_.combined(word, all, __shfl_xor_sync(kWholeWarp, all, distance));
      if (lane() == 0 && all != 0) slots_.merge(slots_.state(i / kWords), word, all);
    }
  }

 private:
  Memory& memory_;
  GroupSlots slots_;
};

/// For any number of groups: the first to ask for an entry keeps it, and the rest go straight to their slots.
/// A group with many rows is likely to come early.
template <u32 kEntries, u32 kWords>
class CachedGroups {
 public:
  struct Memory {
    u64 states[kEntries][kWords];
    u32 slots[kEntries];
  };

  __device__ CachedGroups(Memory& memory, const GroupSlots& slots) : memory_(memory), slots_(slots) {
    for (u32 entry = threadIdx.x; entry < kEntries; entry += blockDim.x) {
      memory.slots[entry] = GroupSlots::kNone;
      for (u64& word : memory.states[entry]) word = 0;
    }
    __syncthreads();
  }

  __device__ void add(u32 slot, const u64 (&values)[kWords]) {
    const u32 entry = __umulhi(fibonacci_hash(static_cast<i32>(slot)), kEntries);
    u32 owner = peek(&memory_.slots[entry]);
    if (owner == GroupSlots::kNone) owner = atomic_replace(&memory_.slots[entry], owner, slot);
    owner == slot || owner == GroupSlots::kNone ? merge(memory_.states[entry], values)
                                                : merge(slots_.state(slot), values);
  }

  template <u32 kKeyWords>
  __device__ void add_by_key(const u64 (&key)[kKeyWords], const u64 (&values)[kWords]) {
    if (const u32 slot = slots_.find(key); slot != GroupSlots::kNone) add(slot, values);
  }

  __device__ void finish() {
    __syncthreads();
    for (u32 entry = threadIdx.x; entry < kEntries; entry += blockDim.x) {
      if (const u32 slot = memory_.slots[entry]; slot != GroupSlots::kNone)
        merge(slots_.state(slot), memory_.states[entry]);
    }
  }

 private:
  __device__ void merge(u64* state, const u64 (&values)[kWords]) const {
#pragma unroll
    for (u32 word = 0; word < kWords; ++word) slots_.merge(state, word, values[word]);
  }

  Memory& memory_;
  GroupSlots slots_;
};

}  // namespace opsweep
