// The kernels of the joins that do not fit GPU memory. Rows cross the link as kernels read and write them.
#include "operators/join/probe.cuh"
#include "operators/join/spill_arguments.hpp"

namespace opsweep {
namespace {

/// Reads a value in host memory once for the whole block.
template <class T>
__device__ T read_for_block(const T& value) {
  __shared__ alignas(T) std::byte copy[sizeof(T)];
  __syncthreads();
  if (threadIdx.x == 0) *reinterpret_cast<T*>(copy) = value;
  __syncthreads();
  return *reinterpret_cast<T*>(copy);
}

template <class T>
__device__ void spill(const SpillArguments<T>& arguments) {
  const RowRange range{read_for_block(arguments.directory[0]),
                       read_for_block(arguments.directory[arguments.directory.size() - 1])};
  for (u64 i = first_tile(range) + thread_in_grid(); i < range.end; i += threads_in_grid()) {
    if (i >= range.begin) arguments.spill[i] = arguments.chunk[i - arguments.first_row];
  }
}

/// Calls `visit(batch, number of its first row)` for this block's tiles of its segment.
template <class Table, class Visit>
__device__ void for_each_batch_of_segment(const SegmentArguments<Table>& arguments, Visit visit) {
  using T = typename Table::Key;
  using Batch = RowBatch<T, kProbeRowsPerThread<T>>;
  const u32 blocks = gridDim.x / arguments.segments.size();
  const Segment segment = read_for_block(arguments.segments[blockIdx.x / blocks]);
  const u64 first = first_tile(segment.rows) + u64{blockIdx.x % blocks} * Batch::tile_rows();
  const u64 step = u64{blocks} * Batch::tile_rows();
  u64 number = segment.first_number + (first - segment.rows.begin) + Batch::first_row_of_thread();
  for_each_batch<Batch>(
      PartitionedRows<T>{arguments.rows}, segment.rows, first, step, [] {},
      [&](const Batch& batch) {
        visit(batch, number);
        number += step;
      });
}

template <class Table>
__device__ void build(const SegmentArguments<Table>& arguments) {
  for_each_batch_of_segment(arguments, [&](const auto& batch, u64 number) {
#pragma unroll
    for (u32 i = 0; i < kProbeRowsPerThread<typename Table::Key>; ++i) {
      if (batch.has(i)) arguments.table.insert(batch.rows[i], number + i * kWarpSize);
    }
  });
}

template <template <class> class Sink, class Table>
__device__ void probe(const SegmentArguments<Table>& arguments) {
  Sink<typename Table::Key> sink(arguments.output);
  for_each_batch_of_segment(
      arguments, [&](const auto& batch, u64 /*number*/) { probe_batch(arguments.table, batch, sink); });
  sink.finish();
}

}  // namespace

extern "C" __global__ void split(SplitArguments arguments) {
  __shared__ u64 first_spilled;
  if (threadIdx.x == 0) {
    const Keeper::Split split =
        arguments.keeper.split(arguments.is_build, arguments.offsets.get(), arguments.state[0]);
    arguments.kept[0] = split.kept;
    first_spilled = split.first_spilled;
  }
  __syncthreads();
  for (u32 i = threadIdx.x; i <= arguments.keeper.partitions; i += blockDim.x) {
    arguments.directory[i] = arguments.first_row + max(arguments.offsets[i], first_spilled);
  }
}

extern "C" __global__ void spill_4(SpillArguments<i32> arguments) { spill(arguments); }
extern "C" __global__ void spill_8(SpillArguments<i64> arguments) { spill(arguments); }

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are templates.
#define OPSWEEP_OVER_SEGMENTS(name, Table, function)                                                    \
  extern "C" __global__ void name##_4(const __grid_constant__ SegmentArguments<Table<i32>> arguments) { \
    function(arguments);                                                                                \
  }                                                                                                     \
  extern "C" __global__ void name##_8(const __grid_constant__ SegmentArguments<Table<i64>> arguments) { \
    function(arguments);                                                                                \
  }
// NOLINTEND(bugprone-macro-parentheses)

OPSWEEP_OVER_SEGMENTS(build_unique, UniqueTable, build)
OPSWEEP_OVER_SEGMENTS(build_folded, FoldedTable, build)
OPSWEEP_OVER_SEGMENTS(build_lists, ListTable, build)
OPSWEEP_OVER_SEGMENTS(sum_unique, UniqueTable, probe<SumSink>)
OPSWEEP_OVER_SEGMENTS(sum_folded, FoldedTable, probe<SumSink>)
OPSWEEP_OVER_SEGMENTS(rows_unique, UniqueTable, probe<RowSink>)
OPSWEEP_OVER_SEGMENTS(rows_lists, ListTable, probe<RowSink>)

}  // namespace opsweep
