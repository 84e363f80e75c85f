// A prefix sum in two passes, built from CUB, for version 1 of the contracts.
// opsweep launches the kernels named step1..., step2... in order, and times and verifies them.
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

// ---- The contract, version 1. Leave its layout as it is. ----

#ifndef OPSWEEP_INT  // opsweep sets it from value_bytes.
#define OPSWEEP_INT int
#endif
using Int = OPSWEEP_INT;
using u64 = unsigned long long;
__device__ Int opsweep_prefix_sum_v1;

struct PrefixSum {
  const Int* values;
  u64 rows;
  Int* out_sums;  // For each row, the wrapping sum of the rows before it.
  void* scratch;  // Yours to lay out. It starts as garbage.
  u64 scratch_bytes;
};

// ---- Yours from here on. ----

#ifndef BLOCK  // The experiment sweeps it. The launch bound makes it the size of a block.
#define BLOCK 256
#endif

using Sum = cuda::std::make_unsigned_t<Int>;  // Signed integers may not wrap.

// Each block takes one stretch of the rows, and keeps its total in the scratch memory.
__device__ u64 stretch_of(const PrefixSum& job) { return (job.rows / (u64{gridDim.x} * BLOCK) + 1) * BLOCK; }

// Thread 0 gets the result.
__device__ Sum block_sum(const Int* values, u64 begin, u64 end) {
  Sum sum = 0;
  for (u64 i = begin + threadIdx.x; i < end; i += BLOCK) sum += values[i];
  return cub::BlockReduce<Sum, BLOCK>().Sum(sum);
}

extern "C" __global__ void __launch_bounds__(BLOCK) step1_reduce(PrefixSum job) {
  const u64 begin = blockIdx.x * stretch_of(job);
  const Sum total = block_sum(job.values, begin, min(begin + stretch_of(job), job.rows));
  if (threadIdx.x == 0) static_cast<Sum*>(job.scratch)[blockIdx.x] = total;
}

extern "C" __global__ void __launch_bounds__(BLOCK) step2_scan(PrefixSum job) {
  Sum before = block_sum(static_cast<const Int*>(job.scratch), 0, blockIdx.x);
  auto carry = [&](Sum tile) { return (before += tile) - tile; };
  const u64 begin = blockIdx.x * stretch_of(job);
  for (u64 tile = begin; tile < min(begin + stretch_of(job), job.rows); tile += BLOCK) {
    const u64 row = tile + threadIdx.x;
    Sum sum = row < job.rows ? job.values[row] : 0;
    __syncthreads();  // CUB's shared memory is about to be used again.
    cub::BlockScan<Sum, BLOCK>().ExclusiveSum(sum, sum, carry);
    if (row < job.rows) job.out_sums[row] = sum;
  }
}
