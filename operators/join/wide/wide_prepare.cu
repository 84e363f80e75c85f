// What may come before a join of wide rows: a sample of its matches, and the packing of its build side's
// payloads.
#include "operators/join/wide/arguments.hpp"
#include "ptx/aggregates.cuh"
#include "ptx/entry.cuh"
#include "ptx/filter.cuh"

namespace opsweep {
namespace {

/// It takes a thread for each of kSampledProbes, and at least as many keys.
template <class T>
__device__ void sample_probes(const MatchSampleArguments<T>& arguments) {
  arguments.sample.add(arguments.keys[stratified_row(threadIdx.x, arguments.keys.size() / kSampledProbes)],
                       1);
}

/// A bit for each sampled key's hash spares nearly all other keys the table.
template <class T>
__device__ void count_pairs(const MatchSampleArguments<T>& arguments) {
  constexpr u32 kFilterBits = 18;
  __shared__ u32 filter[(1 << kFilterBits) / 32];
  const auto bit_of = [](T key) { return top_word(hash_of(key)) >> (32 - kFilterBits); };
  const HashTable<T, u64>& sample = arguments.sample;
  for (u32 i = threadIdx.x; i < sizeof filter / sizeof(u32); i += blockDim.x) filter[i] = 0;
  __syncthreads();
  for (u32 i = threadIdx.x; i <= sample.size; i += blockDim.x) {
    const u32 bit = bit_of(i == sample.size ? 0 : sample.slots[i].key);
    if (sample.slots[i].value != 0) atomicOr(&filter[bit / 32], 1U << bit % 32);
  }
  __syncthreads();

  Totals pairs;
  for_each_tile<VectorTile<T, 4>>(arguments.keys.size(), [&](VectorTile<T, 4> tile) {
    const auto keys = load(tile, arguments.keys);
    keep(tile, keys, [&](T key) { return (filter[bit_of(key) / 32] >> bit_of(key) % 32 & 1) != 0; });
    for (u32 left = tile.live; left != 0; left &= left - 1) {
      const T key = keys.at(__ffs(left) - 1);
      auto cursor = sample.start(key);
      if (u64 count = 0; sample.next(key, cursor, count)) pairs += {1, count};
    }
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
OPSWEEP_ENTRIES(count_pairs, __launch_bounds__(kPairCountThreads, 3), MatchSampleArguments<T>, count_pairs)
OPSWEEP_ENTRIES(pack, , PackArguments, pack<T>)

}  // namespace opsweep
