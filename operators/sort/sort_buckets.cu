// Gives each bucket to a block that is large enough for it, if there is one.
#include "operators/common/pair_entries.cuh"
#include "operators/sort/shared_sort.cuh"

namespace opsweep {
namespace {

/// The most frequent key of one row for each lane. The whole warp calls it.
template <class Source>
__device__ typename Source::Key likely_pivot(const Source& source, RowRange rows) {
  const auto key =
      source.pair(rows.begin + rows.size() / kWarpSize * lane() + rows.size() / (2 * kWarpSize)).key;
  u32 best = __popc(__match_any_sync(kWholeWarp, key)) * kWarpSize + lane();
  for (u32 distance = 1; distance < kWarpSize; distance *= 2)
    best = max(best, __shfl_xor_sync(kWholeWarp, best, distance));
  return __shfl_sync(kWholeWarp, key, best % kWarpSize);
}

template <class Source>
__device__ void leave_for_later(const BucketArguments<Source>& arguments, u32 bucket, RowRange rows) {
  if (rows.size() <= arguments.max_rows) {
    if (lane() == 0) arguments.listed[atomic_add(&arguments.counts->large, 1)] = bucket;
    return;
  }
  const auto pivot = likely_pivot(arguments.source, rows);
  if (lane() != 0) return;
  arguments.oversize[bucket] = {pivot};
  atomic_add(&arguments.counts->oversize, 1);
}

template <class Source>
__device__ void sort_buckets(const BucketArguments<Source>& arguments) {
  using Sort = SharedSort<typename Source::Key, typename Source::Payload>;
  const Source& source = arguments.source;
  const bool is_first = arguments.sorted_rows == 0;
  const u32 buckets = is_first ? source.partitions() : arguments.counts->large;
  for (u32 index = blockIdx.x; index < buckets; index += gridDim.x) {
    const u32 bucket = is_first ? index : arguments.listed[index];
    const RowRange rows = source.range(bucket);
    const u64 first = source.rows_before(bucket);
    if (rows.size() > Sort::capacity()) {
      if (is_first && warp_in_block() == 0) leave_for_later(arguments, bucket, rows);
    } else if (rows.size() > arguments.sorted_rows) {
      Sort(arguments.radix, rows.size())(
          [&](u32 i) { return source.pair(rows.begin + i); },
          [&](u32 rank, typename Source::Row row) { arguments.output.set(first + rank, row); });
      __syncthreads();
    }
  }
}

}  // namespace

OPSWEEP_PAIR_ENTRIES(columns, __launch_bounds__(kMaxBucketThreads), BucketArguments<Columns>, sort_buckets)
OPSWEEP_PAIR_ENTRIES(partitions, __launch_bounds__(kMaxBucketThreads), BucketArguments<Partitions>,
                     sort_buckets)

}  // namespace opsweep
