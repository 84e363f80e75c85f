// The kernels that join partitions of wide rows in shared memory.
#include "operators/join/shared_memory/shared_join.cuh"
#include "ptx/entry.cuh"

namespace opsweep {

#define OPSWEEP_WIDE(name, ...)                                                \
  OPSWEEP_ENTRIES(name##_partitions, __launch_bounds__(kMaxSharedJoinThreads), \
                  SharedJoinArguments<WidePartitions<T>>, __VA_ARGS__)

OPSWEEP_WIDE(any_sum_unique, join_in_shared_memory<UniqueChains, WideSumSink>)
OPSWEEP_WIDE(any_sum_folded, join_in_shared_memory<SharedFoldedTable, WideSumSink>)
OPSWEEP_WIDE(any_sum_set, join_in_shared_memory<SharedKeySet, WideSumSink>)
OPSWEEP_WIDE(any_sum_unseen, take_unseen<WideSumSink>)
OPSWEEP_WIDE(any_rows_unique, join_in_shared_memory<UniqueChains, WideRowSink>)
OPSWEEP_WIDE(any_rows_lists, join_in_shared_memory<DuplicateChains, WideRowSink>)
OPSWEEP_WIDE(any_rows_set, join_in_shared_memory<SharedKeySet, WideRowSink>)
OPSWEEP_WIDE(any_rows_unseen, take_unseen<WideRowSink>)

}  // namespace opsweep
