#include "operators/join/shared_memory/shared_plan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "operators/join/table_memory.hpp"

namespace opsweep {
namespace {

/// Hashing makes partition sizes nearly Poisson, so few exceed their mean by four standard deviations.
u64 large_partition(u64 rows, u32 bits) {
  const u64 mean = ceil_div(rows, u64{1} << bits);
  return bits == 0 ? rows : mean + 4 * static_cast<u64>(std::sqrt(mean));
}

template <class T>
SharedJoinPlan plan_folded(u32 partition_bits, u64 rows, u32 bytes, u32 block, u32 hit_bytes) {
  constexpr u32 kSlotBytes = sizeof(Slot<T, Totals>);
  const u32 slots = std::min<u64>(bytes / (kSlotBytes + hit_bytes), 2 * (rows + block));
  const u32 max_keys = (slots - 1) * kMaxEighthsFull / 8;
  return {
      {partition_bits, 0, slots}, {.block = block, .shared_bytes = slots * kSlotBytes}, max_keys - block / 2};
}

template <class T>
SharedJoinPlan plan_set(u32 partition_bits, u64 rows, u32 bytes, u32 block) {
  // A warp waits for its longest search, so the set is as empty as there is room for.
  const u32 tile_rows = block * kSharedJoinRowsPerThread<T>;
  const u32 slots =
      std::min<u64>(bytes / sizeof(T), 4 * rows + 2 * tile_rows) / kRowsPerVector<T> * kRowsPerVector<T>;
  return {
      {partition_bits, 0, slots}, {.block = block, .shared_bytes = slots * u32{sizeof(T)}}, slots * 3 / 8};
}

template <class T>
SharedJoinPlan plan_chained(u32 partition_bits, u64 rows, u32 bytes, u32 block, u32 hit_bytes,
                            u32 copy_bytes) {
  // Two buckets a row keep chains short, but the heads may take only a part of the room.
  const u32 row_bytes = sizeof(Pair<T>) + copy_bytes;
  const u32 head_room = bytes / (3 + copy_bytes / sizeof(u32));
  const u32 buckets = std::clamp<u64>(std::bit_ceil(2 * rows), 256, std::bit_floor(head_room / sizeof(u32)));
  const u32 bucket_bits = std::countr_zero(buckets);
  const u32 head_bytes = buckets * sizeof(u32);
  const u32 linkable = 1U << std::min(16U, partition_bits + bucket_bits);
  const u32 capacity =
      std::min<u64>({(bytes - head_bytes) / (row_bytes + hit_bytes), linkable, rows + rows / 8 + 1024});
  const u32 copy_offset = copy_bytes != 0 ? head_bytes + capacity * u32{sizeof(Pair<T>)} : 0;
  return {{partition_bits, bucket_bits, capacity, 0, copy_offset},
          {.block = block, .shared_bytes = head_bytes + capacity * row_bytes},
          capacity};
}

}  // namespace

template <class T>
SharedJoinPlan plan_shared_join(const JoinJob& job, u32 partition_bits, u32 copy_bytes) {
  const GpuLimits gpu = usable_limits(job.settings, job.workspace.gpu());
  const u64 rows = large_partition(job.build_rows(), partition_bits);
  const u32 block = job.settings.optional_integer("block").value_or(kMaxSharedJoinThreads);
  const u32 bytes = gpu.shared_bytes_per_block;
  SharedJoinPlan plan = !has_pairs(job.kind()) ? plan_set<T>(partition_bits, rows, bytes, block)
                        : job.folds()
                            ? plan_folded<T>(partition_bits, rows, bytes, block, hit_bytes(job))
                            : plan_chained<T>(partition_bits, rows, bytes, block, hit_bytes(job), copy_bytes);
  plan.table.hits_offset = plan.shape.shared_bytes;
  plan.shape.shared_bytes += plan.table.capacity * hit_bytes(job);
  const u32 resident =
      std::min(kMaxSharedJoinThreads / block, gpu.shared_bytes_per_block / plan.shape.shared_bytes);
  plan.shape.grid = gpu.multiprocessors * resident;
  return plan;
}

template <class T>
u32 radix_bits_to_fit(const JoinJob& job, u32 maximum, u32 copy_bytes) {
  u32 bits = 1;
  while (bits < maximum &&
         large_partition(job.build_rows(), bits) > plan_shared_join<T>(job, bits, copy_bytes).rows_per_round)
    ++bits;
  return bits;
}

template <class T>
PartitionPlan plan_radix_join(const JoinJob& job) {
  const Case& c = job.settings;
  const GpuLimits gpu = usable_limits(c, job.workspace.gpu());
  const PartitionKnobs knobs = partition_knobs(c, c.has("scatter") ? c.word("scatter") : "auto");
  const u32 widest = widest_pass<T>(knobs, gpu);
  const u32 bits = std::max(kMinRadixBits, radix_bits_to_fit<T>(job, knobs.passes.value_or(2) * widest));
  return plan_partitioning<T>(c.optional_integer("radix_bits").value_or(bits), knobs, gpu);
}

template PartitionPlan plan_radix_join<i32>(const JoinJob&);
template PartitionPlan plan_radix_join<i64>(const JoinJob&);
template SharedJoinPlan plan_shared_join<i32>(const JoinJob&, u32, u32);
template SharedJoinPlan plan_shared_join<i64>(const JoinJob&, u32, u32);
template u32 radix_bits_to_fit<i32>(const JoinJob&, u32, u32);
template u32 radix_bits_to_fit<i64>(const JoinJob&, u32, u32);

}  // namespace opsweep
