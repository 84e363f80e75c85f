// Joins pairs of partitions through tables in shared memory. Unpartitioned columns are a single pair.
#pragma once

#include "operators/join/shared_memory/key_set.cuh"
#include "operators/join/sinks.cuh"

namespace opsweep {

/// Other blocks have tables of the same rows, but in other places, so hits are passed on to the rows.
template <class Rows, class Source, class Table>
__device__ void note_hits(const SharedJoinArguments<Source>& arguments, RowRange rows, const Table& table,
                          const u8* hits) {
  for_each_pair_tile<Rows>(
      arguments.build, rows, first_tile(rows), Rows::block_rows(), [] { __syncthreads(); },
      [&](const Rows& loaded) {
        const Rows tile = with_scrambled_keys<Source>(loaded);
        tile.for_each_live([&](u32 i) {
          if (hits[table.place_of(tile.keys[i])] != 0) arguments.build_seen[tile.row(i)] = 1;
        });
      });
}

/// Starts to copy the rows that the table will take, if they hold payloads. Gives the distance from a row to
/// its copy, or else 0.
template <class T>
__device__ i64 copy_build_rows(const WidePartitions<T>& build, RowRange rows, const SharedTableShape& table) {
  if (table.copy_offset == 0 || build.handles != nullptr) return 0;
  const auto* source = reinterpret_cast<const u32*>(build.keys + rows.begin * build.stride);
  u32* copy = shared_memory<u32>(table.copy_offset);
  const u32 words = static_cast<u32>(min(rows.size(), u64{table.capacity})) * build.stride / sizeof(u32);
  for (u32 word = threadIdx.x; word < words; word += blockDim.x) copy_to_shared(copy + word, source + word);
  return static_cast<i64>(reinterpret_cast<u64>(copy) - reinterpret_cast<u64>(source));
}

template <template <class> class Table, template <class> class Sink, class Source>
__device__ void join_in_shared_memory(const SharedJoinArguments<Source>& arguments) {
  using T = typename Source::Key;
  using Probes = PairTile<T, kSharedJoinRowsPerThread<T>>;
  const Source& build = arguments.build;
  const Source& probe = arguments.probe;
  constexpr bool kCopiesRows = kIsWide<Source> && std::is_same_v<Table<T>, UniqueChains<T>>;
  const Table<T> table(arguments.table);
  Sink<T> sink(arguments.output);
  const bool is_full = !Sink<T>::kIsInner && !arguments.build_seen.is_null();
  sink.round.hits = is_full ? shared_memory<u8>(arguments.table.hits_offset) : nullptr;

  // Counting build rows as work keeps a block from getting all the partitions that skew has left few probes.
  const auto work_before = [&](u32 partition) {
    return probe.rows_before(partition) + (probe.partitions() > 1 ? build.rows_before(partition) * 3 / 2 : 0);
  };
  for_each_share(probe, work_before, [&](u32 partition, RowRange probes) {
    RowRange left = build.range(partition);
    // A partition that has been emptied is a crowded one, whose probe rows are joined elsewhere.
    if (left.size() == 0 &&
        (Sink<T>::kIsInner || build.rows_before(partition) != build.rows_before(partition + 1)))
      return;
    // A build partition that is larger than the table takes several rounds.
    sink.round.is_first = true;
    do {
      __syncthreads();
      const u64 first = left.begin;
      const auto fill_table = [&] {
        for (u32 place = threadIdx.x; is_full && place < arguments.table.capacity; place += blockDim.x)
          sink.round.hits[place] = 0;
        if constexpr (kCopiesRows) sink.writer.to_copy = copy_build_rows(build, left, arguments.table);
        left.begin = table.fill(build, left);
        if constexpr (kCopiesRows) wait_for_copies_to_shared();
        sink.round.is_last = left.size() == 0;
        __syncthreads();
      };
      for_each_pair_tile<Probes>(
          probe, probes, first_tile(probes), Probes::block_rows(), fill_table,
          [&](const Probes& tile) { sink.join(with_scrambled_keys<Source>(tile), table); });
      if constexpr (kNotesHits<Table<T>, T>) {
        if (is_full) note_hits<Probes>(arguments, {first, left.begin}, table, sink.round.hits);
      }
      sink.round.is_first = false;
    } while (left.size() != 0);
  });
  sink.finish();
}

/// Ends a full join with the build rows that no block has found a partner for.
template <template <class> class Sink, class Source>
__device__ void take_unseen(const SharedJoinArguments<Source>& arguments) {
  using T = typename Source::Key;
  using Rows = PairTile<T, kSharedJoinRowsPerThread<T>>;
  const Source& build = arguments.build;
  Sink<T> sink(arguments.output);
  sink.round = {.is_first = false, .seen = arguments.build_seen.get()};
  for_each_share(
      build, [&](u32 partition) { return build.rows_before(partition); },
      [&](u32 /*partition*/, RowRange rows) {
        for_each_pair_tile<Rows>(
            build, rows, first_tile(rows), Rows::block_rows(), [] {},
            [&](const Rows& tile) { sink.take_lone(with_scrambled_keys<Source>(tile), 0); });
      });
  sink.finish();
}

}  // namespace opsweep
