// Finds out from the histogram and a sample how much of the input would take the radix sort's slow paths.
#include "operators/common/sampling.hpp"
#include "operators/sort/arguments.hpp"
#include "ptx/entry.cuh"
#include "ptx/threads.cuh"

namespace opsweep {
namespace {

/// The first key to reach a bucket is taken for its pivot.
template <class T>
__device__ bool is_stray(const SurveyArguments<T>& arguments, T key) {
  u64* first = &arguments.tables[arguments.buckets(key)];
  const u64 hash = mixed_hash(key) | 1;
  u64 pivot = read_afresh(first);
  if (pivot == 0) pivot = atomic_replace(first, u64{0}, hash);
  return pivot != 0 && pivot != hash;
}

template <class T>
__device__ void meet_in_cell(const SurveyArguments<T>& arguments, T key, Surveyed& found) {
  const u32 cell = arguments.cells(key);
  const u64 pivots = arguments.buckets.partitions();
  u64* latest = &arguments.tables[pivots + scale_to(mixed_hash(cell), arguments.tables.size() - pivots)];
  const auto other = static_cast<T>(atomic_exchange(latest, key));
  if (other == 0 || arguments.cells(other) != cell) return;
  atomicAdd(other == key ? &found.repeats : &found.in_mixed_cells, 1);
}

template <class T>
__device__ void survey(const SurveyArguments<T>& arguments) {
  __shared__ Surveyed found;
  if (threadIdx.x == 0) found = {};
  const u32 thread = thread_in_grid();
  const u32 threads = threads_in_grid();
  if (gridDim.x == 1) {
#pragma unroll 1
    for (u32 i = thread; i < arguments.tables.size(); i += threads) arguments.tables[i] = 0;
  }
  __syncthreads();
  // A thread takes only a turn or two, so unrolling would just add code to fetch.
#pragma unroll 1
  for (u32 i = thread; i < max(arguments.samples, arguments.buckets.partitions()); i += threads) {
    const bool has_sample = i < arguments.samples;
    const T key = has_sample ? arguments.keys[stratified_row(i, arguments.rows_per_sample)] : 0;
    const u32 count = i < arguments.buckets.partitions() ? arguments.histogram[i] : 0;
    if (count > found.largest_count) atomicMax(&found.largest_count, count);
    if (count > arguments.usual_count) atomicAdd(&found.in_large_counts, count);
    if (!has_sample) continue;
    if (arguments.histogram[arguments.buckets(key)] <= arguments.max_count) {
      meet_in_cell(arguments, key, found);
    } else if (is_stray(arguments, key)) {
      atomicAdd(&found.strays, 1);
    }
  }
  __syncthreads();
  if (threadIdx.x == 0) arguments.found[blockIdx.x] = found;
}

}  // namespace

OPSWEEP_ENTRIES(survey, __launch_bounds__(kSurveyThreads), SurveyArguments<T>, survey)

}  // namespace opsweep
