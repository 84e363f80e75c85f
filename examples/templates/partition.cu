// A partitioning that counts and then scatters, as a start for your own.
// opsweep launches the kernels named step1..., step2... in order, and times and verifies them.
// docs/contracts.md explains the declarations, and ptx/contract/jobs.hpp has the job's struct.
#include "ptx/contract/kernels.cuh"

using namespace opsweep::v2;

#ifndef COPIES  // The experiment sweeps it.
#define COPIES 8
#endif

__constant__ Module opsweep_partition_v2{};

// Each partition has several counters, so that fewer blocks contend for each.
namespace buffers {
__constant__ Buffer counts{.bytes = COPIES * 65536 * sizeof(u64), .is_cleared = true};
}

// No step streams, so the input arrives whole, and crosses the link once for both passes.
namespace launches {
__constant__ Launch step2_offsets{.grid = 1, .block = 1024};
}

__device__ u64* counter(const Partition& job, u64 partition, u32 copy) {
  return buffers::counts.as<u64>() + copy * job.fanout + partition;
}

__global__ void step1_count(Partition job) {
  for (u64 row = thread_in_grid(); row < job.input.rows; row += threads_in_grid())
    atomic_add(counter(job, job.partition_of(job.input.column(0)[row]), blockIdx.x % COPIES), 1);
}

// Turns the counts into the places where their rows begin.
__global__ void __launch_bounds__(1024) step2_offsets(Partition job) {
  u64 before = 0;
  for (u64 first = 0; first < job.fanout * COPIES; first += blockDim.x) {
    const u64 i = first + threadIdx.x;
    u64* count = i < job.fanout * COPIES ? counter(job, i / COPIES, i % COPIES) : nullptr;
    const auto [below, all] = block_sums(count != nullptr ? *count : 0);
    if (count != nullptr) *count = before + below;
    if (count != nullptr && i % COPIES == 0) job.out_offsets[i / COPIES] = before + below;
    before += all;
    __syncthreads();  // block_sums is about to use its shared memory again.
  }
  if (threadIdx.x == 0) job.out_offsets[job.fanout] = job.input.rows;
}

__global__ void step3_scatter(Partition job) {
  auto* out = reinterpret_cast<Slot<Int, Int>*>(job.out_rows);
  for (u64 row = thread_in_grid(); row < job.input.rows; row += threads_in_grid()) {
    const Int key = job.input.column(0)[row];
    out[atomic_add(counter(job, job.partition_of(key), blockIdx.x % COPIES), 1)] = {key,
                                                                                    job.input.column(1)[row]};
  }
}
