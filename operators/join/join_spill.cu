// The kernels of the joins that do not fit GPU memory.
#include "operators/join/probe.cuh"
#include "operators/join/spill_arguments.hpp"

namespace opsweep {
namespace {

template <class T>
__device__ void spill(const SpillArguments<T>& arguments) {
  const RowRange range{arguments.split->first_spilled, arguments.end};
  for (u64 i = first_tile(range) + thread_in_grid(); i < range.end; i += threads_in_grid()) {
    if (i >= range.begin) arguments.spill[arguments.first_row + i] = arguments.chunk[i];
  }
}

/// Calls `visit(batch, number of its first row)` for this block's tiles of its segment.
template <class Table, class Visit>
__device__ void for_each_batch_of_segment(const SegmentArguments<Table>& arguments, Visit visit) {
  using T = typename Table::Key;
  using Batch = RowBatch<T, kProbeRowsPerThread<T>>;
  const Segment segment = arguments.split.is_null() ? arguments.segment : arguments.split->kept;
  const u64 first = first_tile(segment.rows) + u64{blockIdx.x} * Batch::tile_rows();
  const u64 step = u64{gridDim.x} * Batch::tile_rows();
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
  if (threadIdx.x == 0) {
    arguments.split[0] =
        arguments.keeper.split(arguments.is_build, arguments.offsets.get(), arguments.state[0]);
  }
  __syncthreads();
  for (u32 i = threadIdx.x; i <= arguments.keeper.partitions; i += blockDim.x) {
    arguments.directory[i] = arguments.first_row + max(arguments.offsets[i], arguments.split->first_spilled);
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
