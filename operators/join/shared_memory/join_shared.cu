// Joins pairs of partitions through tables in shared memory. Unpartitioned columns are a single pair.
#include "operators/join/shared_memory/shared_tables.cuh"
#include "operators/join/sinks.cuh"
#include "ptx/entry.cuh"

namespace opsweep {
namespace {

template <template <class> class Table, template <class> class Sink, class Source>
__device__ void join_in_shared_memory(const SharedJoinArguments<Source>& arguments) {
  using T = typename Source::Key;
  using Probes = PairTile<T, kSharedJoinRowsPerThread<T>>;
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
      for_each_pair_tile<Probes>(
          probe, probes, first_tile(probes), Probes::block_rows(), fill_table,
          [&](const Probes& tile) { sink.join(with_scrambled_keys<Source>(tile), table); });
    }
  });
  sink.finish();
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are templates.
#define OPSWEEP_BOUNDS __launch_bounds__(kMaxSharedJoinThreads)
#define OPSWEEP_SHARED_JOIN(name, Table, Sink)                                                \
  OPSWEEP_ENTRIES(name##_columns, OPSWEEP_BOUNDS, SharedJoinArguments<ColumnRows<T>>,         \
                  join_in_shared_memory<Table, Sink>)                                         \
  OPSWEEP_ENTRIES(name##_partitions, OPSWEEP_BOUNDS, SharedJoinArguments<PartitionedRows<T>>, \
                  join_in_shared_memory<Table, Sink>)
// NOLINTEND(bugprone-macro-parentheses)

OPSWEEP_SHARED_JOIN(sum_unique, UniqueChains, SumSink)
OPSWEEP_SHARED_JOIN(sum_duplicates, SharedFoldedTable, SumSink)
OPSWEEP_SHARED_JOIN(rows_unique, UniqueChains, RowSink)
OPSWEEP_SHARED_JOIN(rows_duplicates, DuplicateChains, RowSink)

}  // namespace opsweep
