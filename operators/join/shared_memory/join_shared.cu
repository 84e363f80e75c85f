// The kernels that join pairs in shared memory.
#include "operators/join/shared_memory/shared_join.cuh"
#include "ptx/entry.cuh"

namespace opsweep {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are templates.
#define OPSWEEP_BOUNDS __launch_bounds__(kMaxSharedJoinThreads)
#define OPSWEEP_FOR_BOTH_SOURCES(name, ...)                                                        \
  OPSWEEP_ENTRIES(name##_columns, OPSWEEP_BOUNDS, SharedJoinArguments<ColumnRows<T>>, __VA_ARGS__) \
  OPSWEEP_ENTRIES(name##_partitions, OPSWEEP_BOUNDS, SharedJoinArguments<PartitionedRows<T>>, __VA_ARGS__)
#define OPSWEEP_SHARED_JOIN(name, Table, Sink) \
  OPSWEEP_FOR_BOTH_SOURCES(name, join_in_shared_memory<Table, Sink>)
// NOLINTEND(bugprone-macro-parentheses)

OPSWEEP_FOR_ALL_KINDS(OPSWEEP_SHARED_JOIN, sum_unique, UniqueChains, SumSink)
OPSWEEP_FOR_ALL_KINDS(OPSWEEP_SHARED_JOIN, sum_folded, SharedFoldedTable, SumSink)
OPSWEEP_FOR_ALL_KINDS(OPSWEEP_SHARED_JOIN, rows_unique, UniqueChains, RowSink)
OPSWEEP_FOR_ALL_KINDS(OPSWEEP_SHARED_JOIN, rows_lists, DuplicateChains, RowSink)
OPSWEEP_SHARED_JOIN(any_sum_set, SharedKeySet, AnySumSink)
OPSWEEP_SHARED_JOIN(any_rows_set, SharedKeySet, AnyRowSink)
OPSWEEP_FOR_BOTH_SOURCES(any_sum_unseen, take_unseen<AnySumSink>)
OPSWEEP_FOR_BOTH_SOURCES(any_rows_unseen, take_unseen<AnyRowSink>)

}  // namespace opsweep
