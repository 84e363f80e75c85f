// The kernels of the joins that do not fit GPU memory.
#include "operators/join/inserts.cuh"
#include "operators/join/sinks.cuh"
#include "operators/join/spilling/arguments.hpp"
#include "ptx/entry.cuh"

namespace opsweep {
namespace {

template <class T>
__device__ void spill(const SpillArguments<T>& arguments) {
  const RowRange range{arguments.split->first_spilled, arguments.end};
  for (u64 i = first_tile(range) + thread_in_grid(); i < range.end; i += threads_in_grid()) {
    if (i >= range.begin) arguments.spill[arguments.first_row + i] = arguments.chunk[i];
  }
}

template <class Rows, class Table, class Visit>
__device__ void for_each_tile_of(const SegmentArguments<Table>& arguments, Visit visit) {
  for_each_pair_tile<Rows>(PartitionedRows<typename Table::Key>{arguments.rows},
                           arguments.split.is_null() ? arguments.segment : arguments.split->kept, visit);
}

template <class Table>
__device__ void build(const SegmentArguments<Table>& arguments) {
  for_each_tile_of<BuildTile<typename Table::Key>>(arguments, [&](const auto& tile) {
    insert(arguments.table, tile, PartitionedRows<typename Table::Key>{arguments.rows});
  });
}

template <template <class> class Sink, class Table>
__device__ void probe_into(const SegmentArguments<Table>& arguments) {
  using T = typename Table::Key;
  Sink<T> sink(arguments.output);
  for_each_tile_of<PairTile<T, kProbeRowsPerThread<Table>>>(
      arguments, [&](const auto& tile) { sink.join(tile, arguments.table); });
  sink.finish();
}

}  // namespace

extern "C" __global__ void split(SplitArguments arguments) {
  if (threadIdx.x == 0) {
    arguments.split[0] =
        arguments.policy.split(arguments.is_build, arguments.offsets.get(), arguments.state[0]);
  }
  __syncthreads();
  for (u32 i = threadIdx.x; i <= arguments.policy.partitions; i += blockDim.x) {
    arguments.directory[i] = arguments.first_row + max(arguments.offsets[i], arguments.split->first_spilled);
  }
}

OPSWEEP_ENTRIES(spill, , SpillArguments<T>, spill)
OPSWEEP_ENTRIES(build_unique, , SegmentArguments<UniqueTable<T>>, build)
OPSWEEP_ENTRIES(build_folded, , SegmentArguments<FoldedTable<T>>, build)
OPSWEEP_ENTRIES(build_lists, , SegmentArguments<ListTable<T>>, build)

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are templates.
#define OPSWEEP_PROBE(name, Table, Sink) OPSWEEP_ENTRIES(name, , SegmentArguments<Table<T>>, probe_into<Sink>)
OPSWEEP_FOR_ALL_KINDS(OPSWEEP_PROBE, sum_unique, UniqueTable, SumSink)
OPSWEEP_FOR_ALL_KINDS(OPSWEEP_PROBE, sum_folded, FoldedTable, SumSink)
OPSWEEP_FOR_ALL_KINDS(OPSWEEP_PROBE, rows_unique, UniqueTable, RowSink)
OPSWEEP_FOR_ALL_KINDS(OPSWEEP_PROBE, rows_lists, ListTable, RowSink)
OPSWEEP_PROBE(any_rows_folded, FoldedTable, AnyRowSink)

}  // namespace opsweep
