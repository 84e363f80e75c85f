// One pass of partitioning. It is unstable, which lets shared-memory atomics rank a tile's rows.
#pragma once

#include "operators/common/pair_entries.cuh"
#include "operators/common/pair_tile.cuh"
#include "operators/common/partitioner/tile_writers.cuh"

namespace opsweep {

template <class Writer, class Source>
__device__ void scatter(const ScatterArguments<Source>& arguments) {
  using T = typename Source::Key;
  using P = typename Source::Payload;
  // Keys alone would take too many loads one by one.
  using Rows =
      PairTile<T, kScatterRowsPerThread<Pair<T, P>>, kPayloadBytes<P> == 0 ? kRowsPerVector<T> : 1, P>;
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
      if (std::is_same_v<Source, ColumnRows<T>> && arguments.radix.scrambles) tile.scramble_keys();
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

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a macro and a template.
/// Has `entries` stamp out both passes of a method.
#define OPSWEEP_SCATTERS(entries, name, Writer)                                                       \
  entries(name##_columns, __launch_bounds__(kMaxScatterThreads), ScatterArguments<Columns>,           \
          scatter<Writer<Columns>>) entries(name##_partitions, __launch_bounds__(kMaxScatterThreads), \
                                            ScatterArguments<Partitions>, scatter<Writer<Partitions>>)
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace opsweep
