// What may come before a join of wide rows: a sample of its matches, and the packing of its build side's
// payloads.
#include "operators/join/wide/arguments.hpp"
#include "ptx/aggregates.cuh"
#include "ptx/entry.cuh"
#include "ptx/probe.cuh"

namespace opsweep {
namespace {

/// It takes a thread for each of kSampledProbes, and at least as many keys.
template <class T>
__device__ void sample_probes(const MatchSampleArguments<T>& arguments) {
  arguments.sample.add(arguments.keys[stratified_row(threadIdx.x, arguments.keys.size() / kSampledProbes)],
                       1);
}

template <class T>
__device__ void count_pairs(const MatchSampleArguments<T>& arguments) {
  Totals pairs;
  for_each_tile<VectorTile<T, 2>>(arguments.keys.size(), [&](VectorTile<T, 2> tile) {
    const auto counts = probe(tile, arguments.sample, load(tile, arguments.keys));
    pairs += totals_of(tile, counts);
  });
  add_block_totals(pairs, arguments.pairs.get());
}

/// A warp reads whole lines of each column, as they may cross the link. The cache gathers its writes.
template <class V>
__device__ void pack(const PackArguments& arguments) {
  const Payloads& columns = arguments.columns;
  for (u64 row = thread_in_grid(); row < arguments.rows; row += threads_in_grid()) {
    V values[kMaxPayloads]{};
#pragma unroll
    for (u32 i = 0; i < kMaxPayloads; ++i) {
      if (i < columns.count) values[i] = value_at<V>(columns.address(i, static_cast<i64>(row)));
    }
#pragma unroll
    for (u32 i = 0; i < kMaxPayloads; ++i) {
      if (i < columns.count)
        reinterpret_cast<V*>(arguments.packed.get())[row * columns.count + i] = values[i];
    }
  }
}

}  // namespace

OPSWEEP_ENTRIES(sample_probes, __launch_bounds__(kSampledProbes), MatchSampleArguments<T>, sample_probes)
OPSWEEP_ENTRIES(count_pairs, , MatchSampleArguments<T>, count_pairs)
OPSWEEP_ENTRIES(pack, , PackArguments, pack<T>)

}  // namespace opsweep
