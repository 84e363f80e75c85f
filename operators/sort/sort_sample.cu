// Finds out from a sample how much of the input would take the radix sort's slow paths.
#include "operators/common/sampling.hpp"
#include "operators/sort/arguments.hpp"
#include "ptx/entry.cuh"
#include "ptx/threads.cuh"

namespace opsweep {
namespace {

/// The first key to reach a bucket is taken for its pivot.
template <class T>
__device__ bool is_stray(const ForeseeArguments<T>& arguments, T key) {
  u64* first = &arguments.pivots[arguments.buckets(key)];
  const u64 hash = mixed_hash(key) | 1;
  u64 pivot = read_afresh(first);
  if (pivot == 0) pivot = atomic_replace(first, u64{0}, hash);
  return pivot != 0 && pivot != hash;
}

template <class T>
__device__ void meet_in_cell(const ForeseeArguments<T>& arguments, T key, Foreseen& counts) {
  const u32 cell = arguments.cells(key);
  const auto other = static_cast<T>(
      atomic_exchange(&arguments.latest[scale_to(mixed_hash(cell), arguments.latest.size())], key));
  if (other == 0 || arguments.cells(other) != cell) return;
  counts.repeats += other == key ? 1 : 0;
  counts.in_mixed_cells += other != key ? 1 : 0;
}

template <class T>
__device__ void foresee(const ForeseeArguments<T>& arguments) {
  const u64 stride = arguments.keys.size() / arguments.samples;
  Foreseen mine{};
  for (u64 sample = thread_in_grid(); sample < arguments.samples; sample += threads_in_grid()) {
    const T key = arguments.keys[stratified_row(sample, stride)];
    const u64 count = arguments.histogram[arguments.buckets(key)];
    mine.in_large_buckets += count > arguments.usual_count ? 1 : 0;
    if (count > arguments.max_count) {
      mine.strays += is_stray(arguments, key) ? 1 : 0;
    } else {
      meet_in_cell(arguments, key, mine);
    }
  }
  const auto add = [](u32& total, u32 rows) {
    rows = warp_sum(rows);
    if (lane() == 0 && rows != 0) atomicAdd(&total, rows);
  };
  add(arguments.foreseen->in_large_buckets, mine.in_large_buckets);
  add(arguments.foreseen->strays, mine.strays);
  add(arguments.foreseen->repeats, mine.repeats);
  add(arguments.foreseen->in_mixed_cells, mine.in_mixed_cells);
}

}  // namespace

OPSWEEP_ENTRIES(foresee, , ForeseeArguments<T>, foresee)

}  // namespace opsweep
