// Groups rows straight into the global table, and writes that table's groups out.
#include "operators/group_by/add_rows.cuh"
#include "operators/group_by/global_groups.cuh"

namespace opsweep {
namespace {

/// A table for `add_rows`.
template <class T>
struct GlobalAdder {
  const GlobalGroups<T>& table;

  /// Adds and takes out the rows whose keys are in their first slot, with all their loads in flight at once.
  template <class Batch>
  __device__ void add_known(Batch& batch) const {
    GroupSlot<T>* slots[Batch::kSize];
    T found[Batch::kSize];
#pragma unroll
    for (u32 i = 0; i < Batch::kSize; ++i) {
      slots[i] = &table.slots[home_slot(table, batch.rows[i].key)];
      found[i] = batch.has(i) ? slots[i]->key : 0;
    }
#pragma unroll
    for (u32 i = 0; i < Batch::kSize; ++i) {
      if (found[i] != mark_of(batch.rows[i].key)) continue;
      atomic_add(&slots[i]->sum, static_cast<u64>(batch.rows[i].payload));
      batch.present &= ~(1U << i);
    }
  }

  __device__ void add(T key, u64 sum) const { add_to_group(table, key, sum); }
};

template <class T>
__device__ void group(const GlobalGroupArguments<T>& arguments) {
  const ColumnRows<T>& source = arguments.source;
  const auto rows_before = [&](u32 partition) { return source.rows_before(partition); };
  for_each_share(source, rows_before, [&](u32 /*partition*/, RowRange rows) {
    add_rows(source, rows, GlobalAdder<T>{arguments.global}, true);
  });
}

template <class T>
__device__ void collect(const CollectArguments<T>& arguments) {
  __shared__ u64 first_position;
  const auto& [table, output] = arguments;
  const auto index = [](u32 i) {
    return (u64{blockIdx.x} * kCollectedSlotsPerThread + i) * blockDim.x + threadIdx.x;
  };
  GroupSlot<T> slots[kCollectedSlotsPerThread]{};
  u32 mine = 0;
#pragma unroll
  for (u32 i = 0; i < kCollectedSlotsPerThread; ++i) {
    if (index(i) <= table.size) slots[i] = table.slots[index(i)];
    mine += slots[i].key != 0 ? 1 : 0;
  }
  const BlockSums<u32> groups = block_sums(mine);
  if (groups.total == 0) return;
  if (threadIdx.x == 0) first_position = atomic_add(output.groups.get(), groups.total);
  __syncthreads();
  u64 position = first_position + __shfl_sync(kWholeWarp, groups.before, 0);
#pragma unroll
  for (u32 i = 0; i < kCollectedSlotsPerThread; ++i) {
    const u32 holders = __ballot_sync(kWholeWarp, slots[i].key != 0);
    const T key = index(i) == table.size ? 0 : slots[i].key;
    if (slots[i].key != 0) write_group(output, position + __popc(holders & lanes_below()), key, slots[i].sum);
    position += __popc(holders);
  }
}

}  // namespace

extern "C" __global__ void __launch_bounds__(kGlobalGroupThreads)
    group_4(GlobalGroupArguments<i32> arguments) {
  group(arguments);
}
extern "C" __global__ void __launch_bounds__(kGlobalGroupThreads)
    group_8(GlobalGroupArguments<i64> arguments) {
  group(arguments);
}
extern "C" __global__ void __launch_bounds__(kGlobalGroupThreads) collect_4(CollectArguments<i32> arguments) {
  collect(arguments);
}
extern "C" __global__ void __launch_bounds__(kGlobalGroupThreads) collect_8(CollectArguments<i64> arguments) {
  collect(arguments);
}

}  // namespace opsweep
