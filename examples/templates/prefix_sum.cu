// A prefix sum with one cooperative launch for each chunk, as a start for your own.
// opsweep launches the kernels named step1..., step2... in order, and times and verifies them.
// docs/contracts.md explains the declarations, and ptx/contract/jobs.hpp has the job's struct.
#include <cooperative_groups.h>

#include "ptx/contract/kernels.cuh"

using namespace opsweep::v2;

__constant__ Module opsweep_prefix_sum_v2{};

namespace buffers {
__constant__ Buffer carry{.bytes = sizeof(u64), .is_cleared = true};  // The sum of the earlier chunks.
__constant__ Buffer sums_by_block{.bytes = 16384 * sizeof(u64)};      // No GPU runs more blocks at once.
}  // namespace buffers

namespace launches {
__constant__ Launch step1_sum{.each_chunk_of = "input", .is_cooperative = true};
}

// Every thread gets the sum of values[begin] to values[end - 1].
template <class Column>
__device__ u64 block_sum(const Column& values, u64 begin, u64 end) {
  u64 sum = 0;
  for (u64 i = begin + threadIdx.x; i < end; i += blockDim.x) sum += values[i];
  return block_sums(sum).total;
}

__global__ void step1_sum(PrefixSum job) {
  const auto values = job.input.column(0);
  const u64 stretch = round_up<u64>(ceil_div<u64>(job.input.rows, gridDim.x), blockDim.x);
  const u64 begin = blockIdx.x * stretch;
  const u64 end = min(begin + stretch, job.input.rows);
  u64* sums = buffers::sums_by_block.as<u64>();
  u64 before = *buffers::carry.as<u64>();
  const u64 own = block_sum(values, begin, end);
  if (threadIdx.x == 0) sums[blockIdx.x] = own;
  cooperative_groups::this_grid().sync();

  before += block_sum(sums, 0, blockIdx.x);
  for (u64 first = begin; first < end; first += blockDim.x) {
    __syncthreads();  // block_sums is about to use its shared memory again.
    const u64 row = first + threadIdx.x;
    const auto [below, in_tile] = block_sums<u64>(row < end ? values[row] : 0);
    if (row < end) job.out_sums[job.input.first_row + row] = static_cast<Int>(before + below);
    before += in_tile;
  }
  if (thread_in_grid() + 1 == threads_in_grid()) *buffers::carry.as<u64>() = before;
}
