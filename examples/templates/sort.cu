// A sort by Thrust, as a start for racing any library. opsweep compiles this file with nvcc, and times and
// verifies its entry point. docs/contracts.md explains Host, and ptx/contract/jobs.hpp has the job's struct.
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include "ptx/contract/host.cuh"

using namespace opsweep::v2;

__constant__ Module opsweep_sort_v2{.streams = "input"};

void sort_with_thrust(const Sort& job, const Host& host) {
  auto allocator = host.allocator();  // The experiment places its memory with `placement.scratch`.
  const auto policy = thrust::cuda::par_nosync(allocator).on(host.stream());
  const bool has_payloads = job.out_payloads != nullptr;

  // Thrust sorts in place, and the input may not be changed.
  host.phase("copy");
  host.for_each_chunk(job.input, [&](const Input<2>& chunk) {
    thrust::copy_n(policy, chunk.column<Int>(0).values, chunk.rows, job.out_keys + chunk.first_row);
    if (has_payloads)
      thrust::copy_n(policy, chunk.column<Payload>(1).values, chunk.rows, job.out_payloads + chunk.first_row);
  });

  host.phase("sort");
  Int* const end = job.out_keys + job.input.all_rows;
  if (has_payloads) {
    thrust::sort_by_key(policy, job.out_keys, end, job.out_payloads);
  } else {
    thrust::sort(policy, job.out_keys, end);
  }
}

OPSWEEP_HOST_ENTRY(sort_with_thrust);
