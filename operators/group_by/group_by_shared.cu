// Groups rows through a table in each block's shared memory.
#include "operators/group_by/add_rows.cuh"
#include "operators/group_by/shared_groups.cuh"
#include "ptx/bulk_copy.cuh"
#include "ptx/entry.cuh"

namespace opsweep {
namespace {

/// The blocks' warps take rows in turn, so that all share a stretch of rows that their tables have no room
/// for.
template <SharedGroupsUse kUse, class T>
__device__ void group(const SharedGroupArguments<ColumnRows<T>>& arguments) {
  const SharedGroups<T, kUse> table(arguments.shape, arguments.global);
  __syncthreads();
  // A warp's place in its block's tile is added to this.
  const u32 warps_before = warp_in_block() * (gridDim.x - 1) + blockIdx.x;
  const RowRange rows{warps_before * kWarpSize * kGroupRowsPerThread<T>, arguments.source.rows};
  add_rows(arguments.source, rows, table, arguments.prefetch, gridDim.x);
  table.drain(false, arguments.output);
}

/// Memory would otherwise idle while a table is drained.
template <class T>
__device__ void prefetch_start(const PartitionedRows<T>& source, u32 partition) {
  if (partition >= source.partitions()) return;
  const RowRange range = source.range(partition);
  const u64 first = first_tile(range);
  const u32 rows =
      min(range.end - first, u64{GroupTile<PartitionedRows<T>>::block_rows()}) & ~(kWarpSize - 1);
  if (rows != 0) prefetch_to_l2(&source.rows[first], rows * sizeof(Pair<T>));
}

template <class T>
__device__ void group(const SharedGroupArguments<PartitionedRows<T>>& arguments) {
  // Draining a table takes about as long as adding this many rows. Counting it keeps a block from getting
  // all the small partitions that skew leaves.
  constexpr u64 kWorkPerPartition = 8192;
  const PartitionedRows<T>& source = arguments.source;
  const SharedGroups<T, SharedGroupsUse::partitions> table(arguments.shape, arguments.global);
  __syncthreads();
  const auto work_before = [&](u32 partition) {
    return source.rows_before(partition) + partition * kWorkPerPartition;
  };
  // A small partition is left whole to the block where it starts, which spares its groups the global table.
  const u64 max_undivided_rows = source.rows_before(source.partitions()) / gridDim.x / 16;
  for_each_share(source, work_before, [&](u32 partition, RowRange rows) {
    const RowRange whole = source.range(partition);
    if (whole.size() <= max_undivided_rows) {
      if (rows.begin != whole.begin) return;
      rows = whole;
    }
    if (threadIdx.x == blockDim.x - 1) prefetch_start(source, partition + 1);
    add_rows(source, rows, table, arguments.prefetch);
    table.drain(rows.size() == whole.size(), arguments.output);
  });
}

}  // namespace

#define OPSWEEP_BOUNDS __launch_bounds__(kSharedGroupThreads)
OPSWEEP_ENTRIES(columns, OPSWEEP_BOUNDS, SharedGroupArguments<ColumnRows<T>>,
                group<SharedGroupsUse::few_groups>)
OPSWEEP_ENTRIES(filling_columns, OPSWEEP_BOUNDS, SharedGroupArguments<ColumnRows<T>>,
                group<SharedGroupsUse::many_groups>)
OPSWEEP_ENTRIES(partitions, OPSWEEP_BOUNDS, SharedGroupArguments<PartitionedRows<T>>, group)

}  // namespace opsweep
