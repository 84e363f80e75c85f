// The kernels that join pairs through one table.
#include "operators/join/one_table/global_join.cuh"
#include "ptx/entry.cuh"

namespace opsweep {
namespace {

/// Loads a payload only once its row is known to be written.
template <template <class> class Sink, class Table>
__device__ void probe_lazily_into(const ProbeArguments<Table>& arguments) {
  using T = typename Table::Key;
  using Probes = PairTile<T, kProbeRowsPerThread<Table>>;
  Sink<T> sink(arguments.output);
  for_each_tile<typename Probes::Rows>(arguments.rows.rows, [&](typename Probes::Rows tile) {
    __syncwarp();
    sink.join(Probes{tile, load(tile, arguments.rows.keys.get())}, arguments.table, [&](Probes& needed) {
      __syncwarp();
      needed.payloads = load(needed, arguments.rows.payloads.get());
    });
  });
  sink.finish();
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are templates.
#define OPSWEEP_BOUNDS __launch_bounds__(1024)
#define OPSWEEP_PROBE(name, Table, Sink)                                            \
  OPSWEEP_ENTRIES(name, OPSWEEP_BOUNDS, ProbeArguments<Table<T>>, probe_into<Sink>) \
  OPSWEEP_ENTRIES(lazy_##name, OPSWEEP_BOUNDS, ProbeArguments<Table<T>>, probe_lazily_into<Sink>)
// NOLINTEND(bugprone-macro-parentheses)

OPSWEEP_ENTRIES(build_unique, OPSWEEP_BOUNDS, BuildArguments<UniqueTable<T>>, build)
OPSWEEP_ENTRIES(build_folded, OPSWEEP_BOUNDS, BuildArguments<FoldedTable<T>>, build)
OPSWEEP_ENTRIES(build_lists, OPSWEEP_BOUNDS, BuildArguments<ListTable<T>>, build)
OPSWEEP_ENTRIES(build_perfect, OPSWEEP_BOUNDS, BuildArguments<PerfectTable<T>>, build)
OPSWEEP_ENTRIES(build_gapped, OPSWEEP_BOUNDS, BuildArguments<GappedTable<T>>, build)

OPSWEEP_FOR_ALL_KINDS(OPSWEEP_PROBE, sum_unique, UniqueTable, SumSink)
OPSWEEP_FOR_ALL_KINDS(OPSWEEP_PROBE, sum_folded, FoldedTable, SumSink)
OPSWEEP_FOR_ALL_KINDS(OPSWEEP_PROBE, sum_perfect, PerfectTable, SumSink)
OPSWEEP_FOR_ALL_KINDS(OPSWEEP_PROBE, sum_gapped, GappedTable, SumSink)
OPSWEEP_FOR_ALL_KINDS(OPSWEEP_PROBE, rows_unique, UniqueTable, RowSink)
OPSWEEP_FOR_ALL_KINDS(OPSWEEP_PROBE, rows_lists, ListTable, RowSink)
OPSWEEP_FOR_ALL_KINDS(OPSWEEP_PROBE, rows_perfect, PerfectTable, RowSink)
OPSWEEP_FOR_ALL_KINDS(OPSWEEP_PROBE, rows_gapped, GappedTable, RowSink)
OPSWEEP_PROBE(any_rows_folded, FoldedTable, AnyRowSink)

}  // namespace opsweep
