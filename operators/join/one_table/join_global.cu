// Joins through one table in global memory.

#include "operators/join/inserts.cuh"
#include "operators/join/sinks.cuh"
#include "ptx/entry.cuh"

namespace opsweep {
namespace {

template <class Table>
__device__ void build(const BuildArguments<Table>& arguments) {
  using Rows = BuildTile<typename Table::Key>;
  for_each_pair_tile<Rows>(arguments.rows, arguments.rows.range(0), [&](const Rows& tile) {
    if (!kHoldsRepeats<Table> || arguments.keys.is_null()) {
      insert(arguments.table, tile);
      return;
    }
    const volatile u64& keys = arguments.keys[0];
    if (__syncthreads_or(threadIdx.x == 0 && keys > arguments.max_keys) != 0) return;
    const u32 new_keys = __syncthreads_count(insert(arguments.table, tile));
    if (threadIdx.x == 0 && new_keys != 0) atomic_add(arguments.keys.get(), new_keys);
  });
}

template <template <class> class Sink, class Table>
__device__ void probe_into(const ProbeArguments<Table>& arguments) {
  using T = typename Table::Key;
  Sink<T> sink(arguments.output);
  for_each_pair_tile<PairTile<T, kProbeRowsPerThread<Table>>>(
      arguments.rows, arguments.rows.range(0), [&](const auto& tile) { sink.join(tile, arguments.table); });
  sink.finish();
}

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
