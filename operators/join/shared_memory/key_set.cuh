#pragma once

#include "operators/join/shared_memory/shared_tables.cuh"

namespace opsweep {

/// A table in shared memory for joins that ask only whether a key is there. One load brings a whole bucket,
/// which fills from its front. Zero marks an empty slot, so that key has a flag behind the buckets.
template <class T>
class SharedKeySet {
  static constexpr u32 kSlots = kRowsPerVector<T>;
  using Rows = PairTile<T, kSharedJoinRowsPerThread<T>>;

  struct alignas(16) Bucket {
    T slots[kSlots];

    /// The first slot that holds `value`, or kSlots.
    __device__ u32 find(T value) const {
      u32 found = kSlots;
#pragma unroll
      for (u32 slot = kSlots; slot-- > 0;) found = slots[slot] == value ? slot : found;
      return found;
    }
  };

 public:
  static constexpr bool kOneMatch = true;
  using Value = T;
  /// The first bucket settles nearly every search, so it is read without a branch.
  struct Cursor {
    bool is_found;
    bool goes_on;
  };

  __device__ explicit SharedKeySet(const SharedTableShape& shape)
      : partition_bits_(shape.partition_bits), buckets_(shape.capacity / kSlots - 1) {}

  template <class Source>
  __device__ u64 fill(const Source& source, RowRange range) const {
    u64 start = first_tile(range);
    Rows next;
    next.load_at(source, start, range);
    for (u32 i = threadIdx.x; i <= buckets_; i += blockDim.x) buckets()[i] = {};
    const u32 max_keys = buckets_ * kSlots * kMaxEighthsFull / 8;
    for (u32 keys = 0; start < range.end && keys + Rows::block_rows() <= max_keys;
         start += Rows::block_rows()) {
      const Rows tile = with_scrambled_keys<Source>(next);
      next.load_at(source, start + Rows::block_rows(), range);
      __syncthreads();
      u32 added = 0;
#pragma unroll
      for (u32 i = 0; i < Rows::kRows; ++i) {
        added += tile.is_live(i) && insert(tile.keys[i]) ? 1 : 0;
        __syncwarp();
      }
      keys += block_sums(added).total;
    }
    return min(start, range.end);
  }

  __device__ Cursor start(T key) const { return look_in(home(key), key); }

  __device__ bool next(T key, Cursor& cursor, Value& /*nothing*/) const {
    if (!cursor.goes_on) return cursor.is_found;
    if (key == 0) return has_zero() != 0;
    for (u32 bucket = home(key); cursor.goes_on;) cursor = look_in(bucket = after(bucket), key);
    return cursor.is_found;
  }

 private:
  __device__ static Bucket* buckets() { return shared_memory<Bucket>(); }
  __device__ T& has_zero() const { return buckets()[buckets_].slots[0]; }
  __device__ u32 home(T key) const {
    return __umulhi(top_word(hash_of_scrambled(key)) << partition_bits_, buckets_);
  }
  __device__ u32 after(u32 bucket) const { return bucket + 1 == buckets_ ? 0 : bucket + 1; }

  __device__ static Cursor look_in(u32 index, T key) {
    const Bucket bucket = buckets()[index];
    const bool is_found = bucket.find(key) != kSlots;
    return {is_found, key == 0 || (!is_found && bucket.slots[kSlots - 1] != 0)};
  }

  /// Says whether the key has taken a slot.
  __device__ bool insert(T key) const {
    if (key == 0) has_zero() = 1;
    for (u32 index = home(key); key != 0; index = after(index)) {
      const Bucket bucket = buckets()[index];
      if (bucket.find(key) != kSlots) break;
      for (u32 slot = bucket.find(0); slot < kSlots; ++slot) {
        const T found = atomic_replace(&buckets()[index].slots[slot], T{0}, key);
        if (found == 0 || found == key) return found == 0;
      }
    }
    return false;
  }

  u32 partition_bits_;
  u32 buckets_;
};

}  // namespace opsweep
