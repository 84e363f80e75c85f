// Joins pairs of partitions through tables in shared memory. Unpartitioned columns are a single pair.
#include "operators/join/shared_tables.cuh"

namespace opsweep {
namespace {

template <template <class> class Table, template <class> class Sink, class Source>
__device__ void join_in_shared_memory(const SharedJoinArguments<Source>& arguments) {
  using T = typename Source::Key;
  using Batch = RowBatch<T, kSharedJoinRowsPerThread<T>>;
  const Source& build = arguments.build;
  const Source& probe = arguments.probe;
  const Table<T> table(arguments.table);
  Sink<T> sink(arguments.output);

  // Counting build rows as work keeps a block from getting all the partitions that skew has left few probes.
  const auto work_before = [&](u32 partition) {
    return probe.rows_before(partition) + (probe.partitions() > 1 ? build.rows_before(partition) * 3 / 2 : 0);
  };
  for_each_share(probe, work_before, [&](u32 partition, RowRange probes) {
    // A build partition that is larger than the table takes several rounds.
    for (RowRange left = build.range(partition); left.size() != 0;) {
      __syncthreads();
      const auto fill_table = [&] {
        left.begin = table.fill(build, left);
        __syncthreads();
      };
      for_each_batch<Batch>(probe, probes, first_tile(probes), Batch::tile_rows(), fill_table,
                            [&](const Batch& batch) { probe_batch(table, batch, sink); });
    }
  });
  sink.finish();
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are templates.
#define OPSWEEP_ENTRY(name, Table, Sink, Source)                            \
  extern "C" __global__ void __launch_bounds__(kMostSharedJoinThreads)      \
      name(const __grid_constant__ SharedJoinArguments<Source> arguments) { \
    join_in_shared_memory<Table, Sink>(arguments);                          \
  }

#define OPSWEEP_SHARED_JOIN(name, Table, Sink)                          \
  OPSWEEP_ENTRY(name##_columns_4, Table, Sink, ColumnRows<i32>)         \
  OPSWEEP_ENTRY(name##_columns_8, Table, Sink, ColumnRows<i64>)         \
  OPSWEEP_ENTRY(name##_partitions_4, Table, Sink, PartitionedRows<i32>) \
  OPSWEEP_ENTRY(name##_partitions_8, Table, Sink, PartitionedRows<i64>)
// NOLINTEND(bugprone-macro-parentheses)

OPSWEEP_SHARED_JOIN(sum_unique, UniqueChains, SumSink)
OPSWEEP_SHARED_JOIN(sum_duplicates, SharedFoldedTable, SumSink)
OPSWEEP_SHARED_JOIN(rows_unique, UniqueChains, RowSink)
OPSWEEP_SHARED_JOIN(rows_duplicates, DuplicateChains, RowSink)

}  // namespace opsweep
