// One pass of partitioning. It is unstable, which lets shared-memory atomics rank a tile's rows.
#include "operators/partition/row_batch.cuh"
#include "operators/partition/tile_writers.cuh"

namespace opsweep {
namespace {

template <class Writer, class Source>
__device__ void scatter(const ScatterArguments<Source>& arguments) {
  using Batch = RowBatch<typename Source::Key, kScatterRowsPerThread<typename Source::Key>>;
  if (!arguments.only_if.is_null() && arguments.only_if[0] == 0) return;
  const Source& source = arguments.source;
  Writer writer(arguments);
  __syncthreads();

  const auto rows_before = [&](u32 partition) { return source.rows_before(partition); };
  for_each_share(source, rows_before, [&](u32 parent, RowRange range) {
    writer.start_partition(parent);
    Batch batch;
    // Absent rows go to a spare digit, which keeps branches out of the two hot loops.
    const auto digit = [&](u32 i) {
      return batch.has(i) ? writer.digit_of(batch.rows[i].key) : arguments.fanout;
    };
    batch.load(source, first_tile(range), range);
    for (u64 tile = first_tile(range); tile < range.end; tile += Batch::tile_rows()) {
      const u64 next_tile = tile + Batch::tile_rows();
#pragma unroll
      for (u32 i = 0; i < Batch::kSize; ++i) writer.count(digit(i));
      if (arguments.prefetch && threadIdx.x == 0 && next_tile + Batch::tile_rows() <= range.end) {
        prefetch_rows(source, next_tile, Batch::tile_rows());
      }
      __syncthreads();
      writer.reserve();
      __syncthreads();
#pragma unroll
      for (u32 i = 0; i < Batch::kSize; ++i) writer.place(digit(i), batch.rows[i], batch.has(i));
      writer.finish_placing();
      batch.load(source, next_tile, range);
      __syncthreads();
      writer.write_out();
    }
    writer.finish_partition();
  });
}

}  // namespace

#define OPSWEEP_SCATTER(name, Writer, Source)                                           \
  extern "C" __global__ void __launch_bounds__(kMostScatterThreads)                     \
      name(const __grid_constant__ ScatterArguments<Source> arguments) {                \
    scatter<Writer<Source>>(arguments); /* NOLINT(bugprone-macro-parentheses): types */ \
  }

OPSWEEP_SCATTER(direct_columns_4, DirectWriter, ColumnRows<i32>)
OPSWEEP_SCATTER(direct_columns_8, DirectWriter, ColumnRows<i64>)
OPSWEEP_SCATTER(direct_partitions_4, DirectWriter, PartitionedRows<i32>)
OPSWEEP_SCATTER(direct_partitions_8, DirectWriter, PartitionedRows<i64>)
OPSWEEP_SCATTER(reorder_columns_4, ReorderWriter, ColumnRows<i32>)
OPSWEEP_SCATTER(reorder_columns_8, ReorderWriter, ColumnRows<i64>)
OPSWEEP_SCATTER(reorder_partitions_4, ReorderWriter, PartitionedRows<i32>)
OPSWEEP_SCATTER(reorder_partitions_8, ReorderWriter, PartitionedRows<i64>)
OPSWEEP_SCATTER(write_combining_columns_4, CombiningWriter, ColumnRows<i32>)
OPSWEEP_SCATTER(write_combining_columns_8, CombiningWriter, ColumnRows<i64>)
OPSWEEP_SCATTER(write_combining_partitions_4, CombiningWriter, PartitionedRows<i32>)
OPSWEEP_SCATTER(write_combining_partitions_8, CombiningWriter, PartitionedRows<i64>)

}  // namespace opsweep
