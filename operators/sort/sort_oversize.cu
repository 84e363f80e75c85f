// Finishes the oversize buckets. Their pivots' rows go straight to the output. Their strays are sorted all
// together elsewhere, and then put on either side.
#include "operators/common/pair_entries.cuh"
#include "operators/common/pair_tile.cuh"
#include "operators/common/search.hpp"
#include "operators/sort/arguments.hpp"
#include "ptx/sinks.cuh"

namespace opsweep {
namespace {

/// A pivot's rows start where their bucket does, for now.
template <class Source>
__device__ void split(const StrayArguments<Source>& arguments) {
  using Rows =
      PairTile<typename Source::Key, sizeof(typename Source::Row) == 16 ? 4 : 8, 1, typename Source::Payload>;
  const BucketArguments<Source>& buckets = arguments.buckets;
  const Source& source = buckets.source;
  if (buckets.counts->oversize == 0) return;
  for_each_share(
      source, [&](u32 bucket) { return source.rows_before(bucket); },
      [&](u32 bucket, RowRange share) {
        if (source.range(bucket).size() <= buckets.max_rows) return;
        auto& oversize = buckets.oversize[bucket];
        const auto pivot = oversize.pivot;
        const u64 first = source.rows_before(bucket);
        for_each_pair_tile<Rows>(
            source, share, first_tile(share), Rows::block_rows(), [] {},
            [&](const Rows& tile) {
              typename Rows::Rows pivots = tile;
              typename Rows::Rows strays = tile;
              tile.for_each_live([&](u32 i) { tile.keys[i] == pivot ? strays.drop(i) : pivots.drop(i); });
              append(pivots, &oversize.pivot_rows, ~u64{0},
                     [&](u64 at, u32 i) { buckets.output.set(first + at, tile.pair(i)); });
              if (__syncthreads_or(strays.live != 0) == 0) return;
              append(strays, &buckets.counts->strays, ~u64{0},
                     [&](u64 at, u32 i) { arguments.strays.set(at, tile.pair(i)); });
            });
      });
}

template <class Source>
__device__ void locate(const StrayArguments<Source>& arguments) {
  const BucketArguments<Source>& buckets = arguments.buckets;
  const u32 bucket = thread_in_grid();
  if (bucket >= buckets.source.partitions() || buckets.source.range(bucket).size() <= buckets.max_rows)
    return;
  auto& oversize = buckets.oversize[bucket];
  const auto keys = arguments.strays.keys;
  const u64 first =
      first_not_before({0, keys.size()}, [&](u64 row) { return buckets.radix(keys[row]) < bucket; });
  oversize.strays_below =
      first_not_before({first, keys.size()}, [&](u64 row) { return keys[row] < oversize.pivot; }) - first;
  oversize.first_stray = first;
}

/// A stray below the pivot moves the row in its way behind the pivot's others.
template <class Source>
__device__ void place(const StrayArguments<Source>& arguments) {
  const BucketArguments<Source>& buckets = arguments.buckets;
  for (u64 stray = thread_in_grid(); stray < arguments.strays.keys.size(); stray += threads_in_grid()) {
    const auto row = arguments.strays.pair(stray);
    const u32 bucket = buckets.radix(row.key);
    const auto oversize = buckets.oversize[bucket];
    const u64 rank = stray - oversize.first_stray;
    u64 at = buckets.source.rows_before(bucket) + rank;
    if (rank >= oversize.strays_below) {
      at += oversize.pivot_rows;
    } else if (rank < oversize.pivot_rows) {
      buckets.output.set(at + max(oversize.pivot_rows, oversize.strays_below), buckets.output.pair(at));
    }
    buckets.output.set(at, row);
  }
}

}  // namespace

#define OPSWEEP_BOUNDS __launch_bounds__(kStrayThreads, 2)
OPSWEEP_PAIR_ENTRIES(split, OPSWEEP_BOUNDS, StrayArguments<Partitions>, split)
OPSWEEP_PAIR_ENTRIES(locate, , StrayArguments<Partitions>, locate)
OPSWEEP_PAIR_ENTRIES(place, , StrayArguments<Partitions>, place)

}  // namespace opsweep
