// The kernels that join wide rows through one table.
#include "operators/join/one_table/global_join.cuh"
#include "ptx/entry.cuh"

namespace opsweep {

template <class Table>
using WideBuild = BuildArguments<Table, WideRows<typename Table::Key>>;
template <class Table>
using WideProbe = ProbeArguments<Table, WideRows<typename Table::Key>>;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are templates.
#define OPSWEEP_BUILD(name, Table) OPSWEEP_ENTRIES(name, __launch_bounds__(1024), WideBuild<Table<T>>, build)
#define OPSWEEP_PROBE(name, Table, Sink) \
  OPSWEEP_ENTRIES(name, __launch_bounds__(1024), WideProbe<Table<T>>, probe_into<Sink>)
// NOLINTEND(bugprone-macro-parentheses)

OPSWEEP_BUILD(build_unique, UniqueTable)
OPSWEEP_BUILD(build_folded, FoldedTable)
OPSWEEP_BUILD(build_lists, ListTable)
OPSWEEP_BUILD(build_perfect, PerfectTable)
OPSWEEP_BUILD(build_gapped, GappedTable)

OPSWEEP_PROBE(any_sum_unique, UniqueTable, WideSumSink)
OPSWEEP_PROBE(any_sum_folded, FoldedTable, WideSumSink)
OPSWEEP_PROBE(any_sum_perfect, PerfectTable, WideSumSink)
OPSWEEP_PROBE(any_sum_gapped, GappedTable, WideSumSink)
OPSWEEP_PROBE(any_rows_unique, UniqueTable, WideRowSink)
OPSWEEP_PROBE(any_rows_folded, FoldedTable, WideRowSink)
OPSWEEP_PROBE(any_rows_lists, ListTable, WideRowSink)
OPSWEEP_PROBE(any_rows_perfect, PerfectTable, WideRowSink)
OPSWEEP_PROBE(any_rows_gapped, GappedTable, WideRowSink)

}  // namespace opsweep
