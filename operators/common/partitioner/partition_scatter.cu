// One pass of partitioning. It is unstable, which lets shared-memory atomics rank a tile's rows.
#include "operators/common/pair_tile.cuh"
#include "operators/common/partitioner/tile_writers.cuh"
#include "ptx/entry.cuh"

namespace opsweep {
namespace {

template <class Writer, class Source>
__device__ void scatter(const ScatterArguments<Source>& arguments) {
  using Rows = PairTile<typename Source::Key, kScatterRowsPerThread<typename Source::Key>>;
  if (!arguments.only_if.is_null() && arguments.only_if[0] == 0) return;
  const Source& source = arguments.source;
  Writer writer(arguments);
  __syncthreads();

  const auto rows_before = [&](u32 partition) { return source.rows_before(partition); };
  for_each_share(source, rows_before, [&](u32 parent, RowRange range) {
    writer.start_partition(parent);
    Rows tile;
    tile.load_at(source, first_tile(range), range);
    // Absent rows go to a spare digit, which keeps branches out of the two hot loops.
    const auto digit = [&](u32 i) {
      return tile.is_live(i) ? writer.digit_of(tile.keys[i]) : arguments.fanout;
    };
    for (u64 start = first_tile(range); start < range.end; start += Rows::block_rows()) {
      const u64 next_tile = start + Rows::block_rows();
      if (std::is_same_v<Source, ColumnRows<typename Source::Key>> && arguments.radix.scrambles)
        tile.scramble_keys();
#pragma unroll
      for (u32 i = 0; i < Rows::kRows; ++i) writer.count(digit(i));
      if (arguments.prefetch && threadIdx.x == 0 && next_tile + Rows::block_rows() <= range.end) {
        prefetch_rows(source, next_tile, Rows::block_rows());
      }
      __syncthreads();
      writer.reserve();
      __syncthreads();
#pragma unroll
      for (u32 i = 0; i < Rows::kRows; ++i) writer.place(digit(i), tile.pair(i), tile.is_live(i));
      writer.finish_placing();
      tile.load_at(source, next_tile, range);
      __syncthreads();
      writer.write_out();
    }
    writer.finish_partition();
  });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are templates.
#define OPSWEEP_SCATTER(name, Writer, Source)                                               \
  OPSWEEP_ENTRIES(name, __launch_bounds__(kMaxScatterThreads), ScatterArguments<Source<T>>, \
                  scatter<Writer<Source<T>>>)
// NOLINTEND(bugprone-macro-parentheses)

OPSWEEP_SCATTER(direct_columns, DirectWriter, ColumnRows)
OPSWEEP_SCATTER(direct_partitions, DirectWriter, PartitionedRows)
OPSWEEP_SCATTER(reorder_columns, ReorderWriter, ColumnRows)
OPSWEEP_SCATTER(reorder_partitions, ReorderWriter, PartitionedRows)
OPSWEEP_SCATTER(write_combining_columns, CombiningWriter, ColumnRows)
OPSWEEP_SCATTER(write_combining_partitions, CombiningWriter, PartitionedRows)

}  // namespace opsweep
