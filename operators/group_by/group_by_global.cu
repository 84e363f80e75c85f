// Groups rows straight into the global table, and writes that table's groups out.
#include "operators/group_by/add_rows.cuh"
#include "ptx/entry.cuh"
#include "ptx/groups.cuh"

namespace opsweep {
namespace {

/// A table for `add_rows`.
template <class T>
struct GlobalAdder {
  const GlobalGroups<T>& groups;

  template <class Rows>
  __device__ void add_known(Rows& tile) const {
    opsweep::add_known(groups, tile, tile.keys, [&](u32 i) { return static_cast<u64>(tile.payloads[i]); });
  }

  __device__ void add(T key, u64 sum) const { opsweep::add(groups, key, sum); }
};

/// For keys that come in runs: the warp sums each run, so that only its last row visits the table.
template <class T>
struct RunAdder : GlobalAdder<T> {
  template <class Rows>
  __device__ void add_known(Rows& tile) const {
    Values<u64, Rows::kRows> sums;
    typename Rows::Mask ends = 0;
#pragma unroll
    for (u32 first = 0; first < Rows::kRows; first += Rows::kRun) ends |= sum_runs(tile, first, sums);
    add_each<Rows::kRows>(ends, [&](u32 i) { return GroupSlot<T>{tile.keys[i], sums[i]}; }, *this);
    tile.live = 0;
  }

 private:
  /// Takes the warp's consecutive rows from the thread's row `first` on, and says which of the thread's end a
  /// run.
  template <class Rows>
  __device__ static u32 sum_runs(const Rows& tile, u32 first, Values<u64, Rows::kRows>& sums) {
    const T next_lanes_key = __shfl_down_sync(kWholeWarp, tile.keys[first], 1);
    const bool next_lane_is_live = (__ballot_sync(kWholeWarp, tile.is_live(first)) >> lane() & 2) != 0;
    u32 ends = 0;
    u64 open_sum = 0;
#pragma unroll
    for (u32 i = first; i < first + Rows::kRun; ++i) {
      const bool goes_on = i + 1 < first + Rows::kRun
                               ? tile.is_live(i + 1) && tile.keys[i + 1] == tile.keys[i]
                               : next_lane_is_live && next_lanes_key == tile.keys[i];
      if (tile.is_live(i)) open_sum += static_cast<u64>(tile.payloads[i]);
      sums.set(i, open_sum);
      if (!tile.is_live(i) || goes_on) continue;
      ends |= 1U << i;
      open_sum = 0;
    }
    // A thread's first run has the open sums of the lanes since the last in which one ended.
    const u64 before = warp_inclusive_sum(open_sum) - open_sum;
    const u32 lanes_with_ends = __ballot_sync(kWholeWarp, ends != 0) & lanes_below();
    const u64 carried = before - __shfl_sync(kWholeWarp, before, 31 - __clz(lanes_with_ends | 1));
#pragma unroll
    for (u32 i = first; i < first + Rows::kRun; ++i) {
      if ((ends & -ends) == 1U << i) sums.set(i, sums[i] + carried);
    }
    return ends;
  }
};

template <template <class> class Adder, class T>
__device__ void group(const GlobalGroupArguments<T>& arguments) {
  const RowRange rows{blockIdx.x * GroupTile<ColumnRows<T>>::block_rows(), arguments.source.rows};
  add_rows(arguments.source, rows, Adder<T>{arguments.global}, arguments.prefetch, gridDim.x);
}

/// Takes scrambled keys, and only those of a range of hashes.
template <class T>
struct RangeAdder {
  const GlobalGroups<T>& groups;
  HashRange<T> hashes;

  template <class Rows>
  __device__ void add_known(Rows& /*tile*/) const {}

  __device__ void add(T scrambled_key, u64 sum) const {
    if (hash_of_scrambled(scrambled_key) - hashes.min <= hashes.max - hashes.min)
      opsweep::add(groups, unscrambled(scrambled_key), sum);
  }
};

template <class T>
__device__ void group_spilled(const SpilledGroupArguments<T>& arguments) {
  const RowRange rows{blockIdx.x * GroupTile<PartitionedRows<T>>::block_rows(), arguments.rows.size()};
  add_rows(PartitionedRows<T>{arguments.rows.data()}, rows, RangeAdder<T>{arguments.global, arguments.hashes},
           false, gridDim.x);
}

template <class T>
__device__ void regroup(const RegroupArguments<T>& arguments) {
  const auto& from = arguments.from.table;
  if (thread_in_grid() > from.size) return;
  const GroupSlot<T> slot = from.slots[thread_in_grid()];
  if (slot.key != 0) add(arguments.to, thread_in_grid() == from.size ? 0 : slot.key, slot.value);
}

template <class T>
__device__ void collect(const CollectArguments<T>& arguments) {
  const GroupOutput<T>& output = arguments.output;
  append_groups<kCollectedSlotsPerThread>(arguments.global, output.groups.get(), output.keys.size(),
                                          [&](u64 position, T key, u64 sum) {
                                            output.keys[position] = key;
                                            output.sums[position] = sum;
                                          });
}

}  // namespace

#define OPSWEEP_BOUNDS __launch_bounds__(kGlobalGroupThreads)
OPSWEEP_ENTRIES(rows, OPSWEEP_BOUNDS, GlobalGroupArguments<T>, group<GlobalAdder>)
OPSWEEP_ENTRIES(runs, OPSWEEP_BOUNDS, GlobalGroupArguments<T>, group<RunAdder>)
OPSWEEP_ENTRIES(spilled, OPSWEEP_BOUNDS, SpilledGroupArguments<T>, group_spilled)
OPSWEEP_ENTRIES(regroup, OPSWEEP_BOUNDS, RegroupArguments<T>, regroup)
OPSWEEP_ENTRIES(collect, OPSWEEP_BOUNDS, CollectArguments<T>, collect)

}  // namespace opsweep
