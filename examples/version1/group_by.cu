// A group-by in one hash table, for version 1 of the contracts.
// opsweep launches the kernels named step1..., step2... in order, and times and verifies them.

// ---- The contract, version 1. Leave its layout as it is. ----

#ifndef OPSWEEP_INT  // opsweep sets it from key_bytes.
#define OPSWEEP_INT int
#endif
using Int = OPSWEEP_INT;
using u64 = unsigned long long;
__device__ Int opsweep_group_by_v1;

struct GroupBy {
  const Int* keys;
  const Int* values;
  u64 rows;
  u64* groups;    // Starts at zero.
  Int* out_keys;  // A row a group, in any order.
  u64* out_sums;  // Wrapping.
  void* scratch;  // Yours to lay out. It starts as garbage.
  u64 scratch_bytes;
};

// ---- Yours from here on. ----

#ifndef SLOTS_PER_100_ROWS  // The experiment sweeps it. Every row may be a group, so it is 100 or more.
#define SLOTS_PER_100_ROWS 150
#endif

__device__ u64 thread_number() { return u64{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ u64 all_threads() { return u64{gridDim.x} * blockDim.x; }

// No key is free to mean "empty", so a slot names the row that claimed it, counting from 1.
struct Slot {
  u64 owner;
  u64 sum;
};

__device__ Slot* table_of(const GroupBy& job) { return static_cast<Slot*>(job.scratch); }
__device__ u64 slots_of(const GroupBy& job) { return job.rows * SLOTS_PER_100_ROWS / 100 + 1; }

extern "C" __global__ void step1_clear(GroupBy job) {
  for (u64 i = thread_number(); i < slots_of(job); i += all_threads()) table_of(job)[i] = {};
}

extern "C" __global__ void step2_add(GroupBy job) {
  const u64 slots = slots_of(job);
  for (u64 row = thread_number(); row < job.rows; row += all_threads()) {
    const Int key = job.keys[row];
    for (u64 i = __umul64hi(key * 0x9e3779b97f4a7c15, slots);; i = i + 1 < slots ? i + 1 : 0) {
      Slot& slot = table_of(job)[i];
      u64 owner = slot.owner;
      if (owner == 0) owner = atomicCAS(&slot.owner, 0, row + 1);
      if (owner != 0 && job.keys[owner - 1] != key) continue;
      atomicAdd(&slot.sum, static_cast<u64>(job.values[row]));
      break;
    }
  }
}

extern "C" __global__ void step3_collect(GroupBy job) {
  for (u64 i = thread_number(); i < slots_of(job); i += all_threads()) {
    const Slot slot = table_of(job)[i];
    if (slot.owner == 0) continue;
    const u64 out = atomicAdd(job.groups, 1);
    job.out_keys[out] = job.keys[slot.owner - 1];
    job.out_sums[out] = slot.sum;
  }
}
