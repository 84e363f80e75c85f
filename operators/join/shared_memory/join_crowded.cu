// The kernels for crowded partitions of pairs.
#include "operators/join/shared_memory/crowded_join.cuh"
#include "ptx/entry.cuh"

namespace opsweep {

OPSWEEP_ENTRIES(find, __launch_bounds__(kMaxSharedJoinThreads), FindCrowdedArguments<PartitionedRows<T>>,
                find)
OPSWEEP_ENTRIES(build_folded, , CrowdedArguments<FoldedTable<T>>, build)
OPSWEEP_ENTRIES(build_lists, , CrowdedArguments<ListTable<T>>, build)

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are templates.
#define OPSWEEP_PROBE(name, Table, Sink) OPSWEEP_ENTRIES(name, , CrowdedArguments<Table<T>>, probe_into<Sink>)
OPSWEEP_FOR_ALL_KINDS(OPSWEEP_PROBE, sum_folded, FoldedTable, SumSink)
OPSWEEP_FOR_ALL_KINDS(OPSWEEP_PROBE, rows_lists, ListTable, RowSink)
OPSWEEP_PROBE(any_rows_folded, FoldedTable, AnyRowSink)

}  // namespace opsweep
