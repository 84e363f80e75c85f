// Joins through one table in global memory.
#include "operators/join/probe.cuh"

namespace opsweep {
namespace {

template <class Table>
__device__ void build(const BuildArguments<Table>& arguments) {
  for (u64 i = thread_in_grid(); i < arguments.rows.rows; i += threads_in_grid()) {
    arguments.table.insert(load_row(arguments.rows, i), arguments.first_row + i);
  }
}

template <template <class> class Sink, class Table>
__device__ void probe(const ProbeArguments<Table>& arguments) {
  Sink<typename Table::Key> sink(arguments.output);
  for_each_batch_of_block<kProbeRowsPerThread<typename Table::Key>>(
      arguments.rows, [&](const auto& batch) { probe_batch(arguments.table, batch, sink); });
  sink.finish();
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are templates.
#define OPSWEEP_BUILD(name, Table)                                                                \
  extern "C" __global__ void name##_4(BuildArguments<Table<i32>> arguments) { build(arguments); } \
  extern "C" __global__ void name##_8(BuildArguments<Table<i64>> arguments) { build(arguments); }

#define OPSWEEP_PROBE(name, Table, Sink)                                       \
  extern "C" __global__ void __launch_bounds__(1024)                           \
      name##_4(const __grid_constant__ ProbeArguments<Table<i32>> arguments) { \
    probe<Sink>(arguments);                                                    \
  }                                                                            \
  extern "C" __global__ void __launch_bounds__(1024)                           \
      name##_8(const __grid_constant__ ProbeArguments<Table<i64>> arguments) { \
    probe<Sink>(arguments);                                                    \
  }
// NOLINTEND(bugprone-macro-parentheses)

OPSWEEP_BUILD(build_unique, UniqueTable)
OPSWEEP_BUILD(build_folded, FoldedTable)
OPSWEEP_BUILD(build_lists, ListTable)
OPSWEEP_BUILD(build_perfect, PerfectTable)
OPSWEEP_PROBE(sum_unique, UniqueTable, SumSink)
OPSWEEP_PROBE(sum_folded, FoldedTable, SumSink)
OPSWEEP_PROBE(sum_perfect, PerfectTable, SumSink)
OPSWEEP_PROBE(rows_unique, UniqueTable, RowSink)
OPSWEEP_PROBE(rows_lists, ListTable, RowSink)
OPSWEEP_PROBE(rows_perfect, PerfectTable, RowSink)

}  // namespace opsweep
