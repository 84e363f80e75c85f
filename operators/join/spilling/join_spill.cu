// The kernels of the joins that do not fit GPU memory.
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

template <class Table>
__device__ Segment segment_of(const SegmentArguments<Table>& arguments) {
  return arguments.split.is_null() ? arguments.segment : arguments.split->kept;
}

template <class T, class Visit>
__device__ void for_each_tile_of(LaunchablePtr<const Pair<T>> rows, const Segment& segment, Visit visit) {
  for_each_pair_tile<PairTile<T, kProbeRowsPerThread<T>>>(PartitionedRows<T>{rows}, segment.rows, visit);
}

template <class Table>
__device__ void build(const SegmentArguments<Table>& arguments) {
  const Segment segment = segment_of(arguments);
  for_each_tile_of(arguments.rows, segment, [&](const auto& tile) {
    tile.for_each_live([&](u32 i) {
      arguments.table.insert(tile.keys[i], tile.payloads[i],
                             segment.first_number + tile.row(i) - segment.rows.begin);
    });
  });
}

template <template <class> class Sink, class Table>
__device__ void probe_into(const SegmentArguments<Table>& arguments) {
  Sink<typename Table::Key> sink(arguments.output);
  for_each_tile_of(arguments.rows, segment_of(arguments),
                   [&](const auto& tile) { sink.join(tile, arguments.table); });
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
OPSWEEP_ENTRIES(sum_unique, , SegmentArguments<UniqueTable<T>>, probe_into<SumSink>)
OPSWEEP_ENTRIES(sum_folded, , SegmentArguments<FoldedTable<T>>, probe_into<SumSink>)
OPSWEEP_ENTRIES(rows_unique, , SegmentArguments<UniqueTable<T>>, probe_into<RowSink>)
OPSWEEP_ENTRIES(rows_lists, , SegmentArguments<ListTable<T>>, probe_into<RowSink>)

}  // namespace opsweep
