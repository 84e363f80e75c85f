// Tells how many distinct keys there are, from a sample of rows or a sketch of all or of a partition.

#include "operators/common/cardinality/arguments.hpp"
#include "ptx/entry.cuh"
#include "ptx/load.cuh"

namespace opsweep {
namespace {

template <class T>
__device__ void sample(const SampleArguments<T>& arguments) {
  const u64 row = sampled_row(thread_in_grid(), arguments.keys.size());
  const T key = arguments.keys[row];
  const bool ends_run = arguments.keys[min(row + 1, arguments.keys.size() - 1)] != key;
  // One lane speaks for all with its key, which spares a frequent key most of its atomics.
  const u32 peers = __match_any_sync(kWholeWarp, key);
  bool is_new = false;
  bool is_first_repeat = false;
  if ((peers & lanes_below()) == 0) {
    const u64 before = atomic_add(arguments.seen.claim(key).value, __popc(peers));
    is_new = before == 0;
    is_first_repeat = before < 2 && before + __popc(peers) >= 2;
  }
  const u32 distinct = __syncthreads_count(is_new);
  const u32 repeated = __syncthreads_count(is_first_repeat);
  const u32 run_ends = __syncthreads_count(ends_run);
  if (threadIdx.x != 0) return;
  atomic_add(&arguments.counts->distinct_keys, distinct);
  atomic_add(&arguments.counts->repeated_keys, repeated);
  atomic_add(&arguments.counts->run_ends, run_ends);
}

/// Has `add_keys(add)` feed the block's own registers, and then merges those into `merged`.
template <class AddKeys>
__device__ void sketch_in_block(LaunchablePtr<u32> merged, AddKeys add_keys) {
  __shared__ u32 registers[kSketchRegisters];
  for (u32 i = threadIdx.x; i < kSketchRegisters; i += blockDim.x) registers[i] = 0;
  __syncthreads();
  add_keys([](i64 key) {
    const u64 hash = mixed_hash(key);
    u32& longest = registers[hash >> (64 - kSketchBits)];
    const u32 run = __clz(top_word(hash << kSketchBits)) + 1;
    if (run > longest) atomicMax(&longest, run);
  });
  __syncthreads();
  for (u32 i = threadIdx.x; i < kSketchRegisters; i += blockDim.x) {
    if (registers[i] != 0) atomicMax(&merged[i], registers[i]);
  }
}

template <class T>
__device__ void sketch(const SketchArguments<T>& arguments) {
  using Rows = VectorTile<T, kSketchVectorsPerThread>;
  sketch_in_block(arguments.registers, [&](auto add) {
    for_each_tile<Rows>(arguments.keys.size(), [&](Rows tile) {
      const auto keys = load(tile, arguments.keys);
      tile.for_each_live([&](u32 i) { add(keys[i]); });
    });
  });
}

template <class T>
__device__ void sketch(const PartitionSketchArguments<T>& arguments) {
  const RowRange range = arguments.source.range(arguments.source.partitions() - 1);
  sketch_in_block(arguments.registers, [&](auto add) {
#pragma unroll 4
    for (u64 row = range.begin + thread_in_grid(); row < range.end; row += threads_in_grid())
      add(arguments.source.rows[row].key);
  });
}

}  // namespace

OPSWEEP_ENTRIES(sample, __launch_bounds__(kSampleThreads), SampleArguments<T>, sample)
OPSWEEP_ENTRIES(sketch, __launch_bounds__(kSketchThreads), SketchArguments<T>, sketch)
OPSWEEP_ENTRIES(sketch_partition, __launch_bounds__(kSketchThreads), PartitionSketchArguments<T>, sketch)

}  // namespace opsweep
