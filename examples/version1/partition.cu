// A partitioning that counts and then scatters, for version 1 of the contracts.
// opsweep launches the kernels named step1..., step2... in order, and times and verifies them.

// ---- The contract, version 1. Leave its layout as it is. ----

#ifndef OPSWEEP_INT  // opsweep sets it from key_bytes.
#define OPSWEEP_INT int
#endif
using Int = OPSWEEP_INT;
using u64 = unsigned long long;
__device__ Int opsweep_partition_v1;

struct alignas(2 * sizeof(Int)) Row {
  Int key;
  Int payload;
};

struct Partition {
  const Int* keys;
  const Int* payloads;
  u64 rows;
  u64 fanout;
  u64 multiplier;  // See partition_of.
  u64 shift;
  u64* out_offsets;  // Where each partition starts in out_rows, and then `rows`.
  Row* out_rows;     // In any order within a partition.
  void* scratch;     // Yours to lay out. It starts as garbage.
  u64 scratch_bytes;
};

__device__ u64 partition_of(const Partition& job, Int key) {
  const u64 product = key * job.multiplier;
  return (sizeof(Int) == 4 ? static_cast<unsigned>(product) : product) >> job.shift;
}

// ---- Yours from here on. ----

#ifndef COPIES  // The experiment sweeps it.
#define COPIES 8
#endif

__device__ u64 thread_number() { return u64{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ u64 all_threads() { return u64{gridDim.x} * blockDim.x; }

// Each partition has several counters in the scratch memory, so that fewer blocks contend for each.
__device__ u64& counter(const Partition& job, u64 partition, unsigned copy) {
  return static_cast<u64*>(job.scratch)[copy * job.fanout + partition];
}

extern "C" __global__ void step1_clear(Partition job) {
  for (u64 i = thread_number(); i < COPIES * job.fanout; i += all_threads())
    static_cast<u64*>(job.scratch)[i] = 0;
}

extern "C" __global__ void step2_count(Partition job) {
  for (u64 row = thread_number(); row < job.rows; row += all_threads())
    atomicAdd(&counter(job, partition_of(job, job.keys[row]), blockIdx.x % COPIES), 1);
}

// One warp turns the counts into the places where their rows begin.
extern "C" __global__ void step3_offsets(Partition job) {
  if (thread_number() >= 32) return;
  u64 before = 0;
  for (u64 first = 0; first < job.fanout * COPIES; first += 32) {
    const u64 i = first + threadIdx.x;
    const bool exists = i < job.fanout * COPIES;
    const u64 count = exists ? counter(job, i / COPIES, i % COPIES) : 0;
    u64 through = count;
    for (unsigned distance = 1; distance < 32; distance *= 2) {
      const u64 below = __shfl_up_sync(~0U, through, distance);
      if (threadIdx.x >= distance) through += below;
    }
    if (exists) counter(job, i / COPIES, i % COPIES) = before + through - count;
    if (exists && i % COPIES == 0) job.out_offsets[i / COPIES] = before + through - count;
    before += __shfl_sync(~0U, through, 31);
  }
  if (threadIdx.x == 0) job.out_offsets[job.fanout] = job.rows;
}

extern "C" __global__ void step4_scatter(Partition job) {
  for (u64 row = thread_number(); row < job.rows; row += all_threads()) {
    const Int key = job.keys[row];
    job.out_rows[atomicAdd(&counter(job, partition_of(job, key), blockIdx.x % COPIES), 1)] = {
        key, job.payloads[row]};
  }
}
