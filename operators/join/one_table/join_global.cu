// Joins through one table in global memory.

#include "operators/join/sinks.cuh"
#include "ptx/entry.cuh"

namespace opsweep {
namespace {

template <class Table>
__device__ void build(const BuildArguments<Table>& arguments) {
  const ColumnRows<typename Table::Key>& rows = arguments.rows;
  for_each_tile<Tile<1>>(rows.rows, [&](Tile<1> tile) {
    const auto keys = load(tile, rows.keys.get());
    const auto payloads = load(tile, rows.payloads.get());
    tile.for_each_live(
        [&](u32 i) { arguments.table.insert(keys[i], payloads[i], arguments.first_row + tile.row(i)); });
  });
}

template <template <class> class Sink, class Table>
__device__ void probe_into(const ProbeArguments<Table>& arguments) {
  using T = typename Table::Key;
  Sink<T> sink(arguments.output);
  for_each_pair_tile<PairTile<T, kProbeRowsPerThread<T>>>(
      arguments.rows, arguments.rows.range(0), [&](const auto& tile) { sink.join(tile, arguments.table); });
  sink.finish();
}

}  // namespace

OPSWEEP_ENTRIES(build_unique, , BuildArguments<UniqueTable<T>>, build)
OPSWEEP_ENTRIES(build_folded, , BuildArguments<FoldedTable<T>>, build)
OPSWEEP_ENTRIES(build_lists, , BuildArguments<ListTable<T>>, build)
OPSWEEP_ENTRIES(build_perfect, , BuildArguments<PerfectTable<T>>, build)

#define OPSWEEP_BOUNDS __launch_bounds__(1024)
OPSWEEP_ENTRIES(sum_unique, OPSWEEP_BOUNDS, ProbeArguments<UniqueTable<T>>, probe_into<SumSink>)
OPSWEEP_ENTRIES(sum_folded, OPSWEEP_BOUNDS, ProbeArguments<FoldedTable<T>>, probe_into<SumSink>)
OPSWEEP_ENTRIES(sum_perfect, OPSWEEP_BOUNDS, ProbeArguments<PerfectTable<T>>, probe_into<SumSink>)
OPSWEEP_ENTRIES(rows_unique, OPSWEEP_BOUNDS, ProbeArguments<UniqueTable<T>>, probe_into<RowSink>)
OPSWEEP_ENTRIES(rows_lists, OPSWEEP_BOUNDS, ProbeArguments<ListTable<T>>, probe_into<RowSink>)
OPSWEEP_ENTRIES(rows_perfect, OPSWEEP_BOUNDS, ProbeArguments<PerfectTable<T>>, probe_into<RowSink>)

}  // namespace opsweep
