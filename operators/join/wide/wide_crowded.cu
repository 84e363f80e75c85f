// The kernels for crowded partitions of wide rows.
#include "operators/join/shared_memory/crowded_join.cuh"
#include "ptx/entry.cuh"

namespace opsweep {

template <class Table>
using WideCrowded = CrowdedArguments<Table, WidePartitions<typename Table::Key>>;

OPSWEEP_ENTRIES(find, __launch_bounds__(kMaxSharedJoinThreads), FindCrowdedArguments<WidePartitions<T>>, find)
OPSWEEP_ENTRIES(build_folded, , WideCrowded<FoldedTable<T>>, build)
OPSWEEP_ENTRIES(build_lists, , WideCrowded<ListTable<T>>, build)
OPSWEEP_ENTRIES(any_sum_folded, , WideCrowded<FoldedTable<T>>, probe_into<WideSumSink>)
OPSWEEP_ENTRIES(any_rows_folded, , WideCrowded<FoldedTable<T>>, probe_into<WideRowSink>)
OPSWEEP_ENTRIES(any_rows_lists, , WideCrowded<ListTable<T>>, probe_into<WideRowSink>)

}  // namespace opsweep
