// Decides where each partition goes: counts or samples the keys, lays the partitions out, and checks an
// estimate once the rows are written.
#include "operators/common/partitioner/arguments.hpp"
#include "ptx/entry.cuh"
#include "ptx/load.cuh"

namespace opsweep {
namespace {

/// Calls `visit` for the keys of one cache line in each `stride`, which `threads` threads share.
template <class T, class Visit>
__device__ void for_each_sampled_key(LaunchableSpan<const T> keys, u32 stride, u64 thread, u64 threads,
                                     Visit visit) {
  constexpr u32 kVectorsPerLine = kSampleLineBytes / 16;
  constexpr u32 kLoadsInFlight = 4;
  constexpr u32 kKeysPerLine = kVectorsPerLine * kRowsPerVector<T>;
  const u64 vectors = keys.size() / kKeysPerLine / stride * kVectorsPerLine;
  for (u64 first = thread; first < vectors; first += kLoadsInFlight * threads) {
    Values<T, kRowsPerVector<T>> loaded[kLoadsInFlight];
#pragma unroll
    for (u32 i = 0; i < kLoadsInFlight; ++i) {
      const u64 vector = min(first + i * threads, vectors - 1);
      const u64 line = stratified_row(vector / kVectorsPerLine, stride);
      load_once<16>(&loaded[i],
                    keys.get() + line * kKeysPerLine + vector % kVectorsPerLine * kRowsPerVector<T>);
    }
#pragma unroll
    for (u32 i = 0; i < kLoadsInFlight; ++i) {
      if (first + i * threads >= vectors) break;
#pragma unroll
      for (const T key : loaded[i].items) visit(key);
    }
  }
  if (stride != 1) return;
  for (u64 i = vectors * kRowsPerVector<T> + thread; i < keys.size(); i += threads) visit(keys[i]);
}

/// If one block cannot hold all bins, a team of blocks shares them. They read the same keys at about the same
/// time, so most reads hit the L2.
template <class T>
__device__ void histogram(const HistogramArguments<T>& arguments) {
  const u32 team = arguments.radix.partitions() / arguments.shared_bins;
  const u32 first = blockIdx.x % team * arguments.shared_bins;
  u32* bins = shared_memory<u32>();
  for (u32 i = threadIdx.x; i < arguments.shared_bins; i += blockDim.x) bins[i] = 0;
  __syncthreads();
  for_each_sampled_key(arguments.keys, arguments.sample_stride, blockIdx.x / team * blockDim.x + threadIdx.x,
                       gridDim.x / team * blockDim.x, [&](T key) {
                         if (const u32 bin = arguments.radix(key) - first; bin < arguments.shared_bins)
                           atomicAdd(&bins[bin], 1);
                       });
  __syncthreads();
  for (u32 i = threadIdx.x; i < arguments.shared_bins; i += blockDim.x) {
    if (bins[i] != 0) atomic_add(&arguments.histogram[first + i], bins[i]);
  }
}

/// Sums `value` over the partitions before this thread's, and over all. Every block reads everything,
/// which is quicker than having blocks wait for each other.
template <class Value>
__device__ BlockSums<u64> sums_over_partitions(u32 partitions, Value value) {
  u64 in_earlier_blocks = 0;
  u64 in_all = 0;
#pragma unroll 4
  for (u32 partition = threadIdx.x; partition < partitions; partition += kLayoutBlock) {
    const u64 one = value(partition);
    in_all += one;
    in_earlier_blocks += partition < blockIdx.x * kLayoutBlock ? one : 0;
  }
  const auto sums = [](u64 mine) {
    __syncthreads();
    return block_sums(mine);
  };
  const u64 in_block = sums(thread_in_grid() < partitions ? value(thread_in_grid()) : 0).before;
  const u64 before = sums(in_earlier_blocks).total + in_block;
  return {before, sums(in_all).total};
}

/// What the histogram has for each partition of this pass. The whole block calls it.
__device__ const u64* counted_rows(const LayoutArguments& arguments) {
  const u32 bins = arguments.bins_per_partition;
  if (bins == 1) return arguments.histogram.get();
  __shared__ u64 sums[kMaxScatterThreads * kMaxPartitionsPerThread];
  for (u32 partition = warp_in_block(); partition < arguments.partitions;
       partition += kLayoutBlock / kWarpSize) {
    u64 rows = 0;
#pragma unroll 8
    for (u32 i = lane(); i < bins; i += kWarpSize) rows += arguments.histogram[partition * bins + i];
    rows = warp_sum(rows);
    if (lane() == 0) sums[partition] = rows;
  }
  __syncthreads();
  return sums;
}

/// Each block that writes to a partition may be left with less than a run for it. In a second pass, those are
/// only the blocks that share its parent.
__device__ u64 max_odd_rows(const LayoutArguments& arguments, u32 partition) {
  u64 blocks = arguments.blocks;
  if (const auto& offsets = arguments.parent_offsets; !offsets.empty()) {
    const u32 parent = partition / (arguments.partitions / static_cast<u32>(offsets.size() - 1));
    blocks = min(blocks, (offsets[parent + 1] - offsets[parent]) * blocks / arguments.rows + 2);
  }
  return blocks * (arguments.run_alignment - 1);
}

__device__ void start_cursors(const LayoutArguments& arguments, const Cursors& cursors, RowRange room,
                              u64 start) {
  const u32 partition = thread_in_grid();
  cursors.bounds[partition] = room.begin;
  if (partition + 1 == arguments.partitions) cursors.bounds[partition + 1] = room.end;
  cursors.front[partition] = cursors.back[partition] = round_up<u64>(start, arguments.run_alignment);
}

__device__ void publish(const LayoutArguments& arguments, RowRange dense, RowRange actual) {
  const u32 partition = thread_in_grid();
  start_cursors(arguments, arguments.dense, dense, dense.begin);
  arguments.ranges[partition] = actual;
  arguments.offsets[partition] = dense.begin;
  if (partition + 1 == arguments.partitions) arguments.offsets[partition + 1] = dense.end;
}

}  // namespace

OPSWEEP_ENTRIES(histogram, __launch_bounds__(kHistogramBlock), HistogramArguments<T>, histogram)

extern "C" __global__ void __launch_bounds__(kLayoutBlock) lay_out_dense(LayoutArguments arguments) {
  const auto rows = [counts = counted_rows(arguments)](u32 partition) { return counts[partition]; };
  const u64 begin = sums_over_partitions(arguments.partitions, rows).before;
  if (thread_in_grid() >= arguments.partitions) return;
  const RowRange dense{begin, begin + rows(thread_in_grid())};
  publish(arguments, dense, dense);
}

/// Scales the sample up, and shares the spare room out in proportion to each estimate's standard error.
extern "C" __global__ void __launch_bounds__(kLayoutBlock) lay_out_estimated(LayoutArguments arguments) {
  const auto sampled = [counts = counted_rows(arguments)](u32 partition) { return counts[partition]; };
  const auto error = [&](u32 partition) { return static_cast<u64>(sqrtf(sampled(partition))) + 4; };
  const BlockSums<u64> samples = sums_over_partitions(arguments.partitions, sampled);
  const BlockSums<u64> errors = sums_over_partitions(arguments.partitions, error);
  const u32 partition = thread_in_grid();
  if (partition >= arguments.partitions) return;

  const auto part_of = [](u64 rows, u64 part, u64 whole) {
    return min(rows, static_cast<u64>(static_cast<double>(rows) / max(whole, u64{1}) * part));
  };
  const auto position = [&](u64 samples_before, u64 errors_before) {
    return part_of(arguments.rows, samples_before, samples.total) +
           part_of(arguments.capacity - arguments.rows, errors_before, errors.total);
  };
  const RowRange room{position(samples.before, errors.before),
                      position(samples.before + sampled(partition), errors.before + error(partition))};
  start_cursors(arguments, arguments.estimated, room,
                room.begin + min(max_odd_rows(arguments, partition), room.size() / 4));
}

/// The cursors have now counted every partition exactly. If one outgrew its room, the pass is repeated
/// into the dense layout.
extern "C" __global__ void __launch_bounds__(kLayoutBlock) settle_estimate(LayoutArguments arguments) {
  const Cursors& used = arguments.estimated;
  const auto written = [&](u32 partition) { return RowRange{used.back[partition], used.front[partition]}; };
  bool overflowed = false;
  const u64 begin = sums_over_partitions(arguments.partitions, [&](u32 partition) {
                      const RowRange rows = written(partition);
                      overflowed |= static_cast<i64>(rows.begin - used.bounds[partition]) < 0 ||
                                    rows.end > used.bounds[partition + 1];
                      return rows.size();
                    }).before;
  overflowed = __syncthreads_or(overflowed) != 0;
  const u32 partition = thread_in_grid();
  if (partition >= arguments.partitions) return;
  if (partition == 0) arguments.overflowed[0] = overflowed;
  const RowRange dense{begin, begin + written(partition).size()};
  publish(arguments, dense, overflowed ? dense : written(partition));
}

}  // namespace opsweep
