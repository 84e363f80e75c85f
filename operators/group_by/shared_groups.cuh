#pragma once

#include "operators/group_by/arguments.hpp"
#include "ptx/groups.cuh"
#include "ptx/threads.cuh"

namespace opsweep {

enum class SharedGroupsUse : u8 {
  few_groups,
  /// The table is expected to fill, and has a fast path for the rows that miss it.
  many_groups,
  /// Keys come scrambled, and new ones often enough to have a fast path for them.
  partitions,
};

/// A block's groups in shared memory, by double hashing, since a warp waits for its longest search. Rows of
/// keys that find it full go to the global table. The used slots are listed, so emptying it costs only as
/// much as it holds.
template <class T, SharedGroupsUse kUse>
class SharedGroups {
  static constexpr bool kTakesPartitions = kUse == SharedGroupsUse::partitions;
  static constexpr bool kFills = kUse == SharedGroupsUse::many_groups;

 public:
  /// Clears the table; a barrier must follow.
  __device__ SharedGroups(const SharedGroupsShape<T>& shape, const GlobalGroups<T>& global)
      : shape_(shape),
        global_(global),
        my_first_low_half_((shape.slots + 1) * sizeof(T) + lane() % copies() * sizeof(u32)) {
    for (u32 i = threadIdx.x; i < shape.bytes() / sizeof(uint4); i += blockDim.x)
      shared_memory<uint4>()[i] = {};
    if (threadIdx.x == 0) state() = {};
  }

  /// Adds and takes out the rows whose slots are quick to find or to claim. Nearly all are.
  template <class Rows>
  __device__ void add_known(Rows& tile) const {
    // Key 0 is never found here, so it can stand in for dead rows.
    if (tile.live != Rows::kAllRows) {
#pragma unroll
      for (u32 i = 0; i < Rows::kRows; ++i) tile.keys.set(i, tile.is_live(i) ? tile.keys[i] : 0);
    }
    u32 slots[Rows::kRows];
    T found[Rows::kRows];
    find_slots(tile, slots, found);

    // A conditional atomic takes a branch, so rows that were not found add to a word that nobody reads.
    const u32 unread = shape_.bytes() - (1 + lane()) * sizeof(u32);
    u32 low[Rows::kRows];
    u32 high[Rows::kRows];
#pragma unroll
    for (u32 i = 0; i < Rows::kRows; ++i) {
      const bool is_known = (found[i] == tile.keys[i]) & (found[i] != 0);
      const u32 mine = my_low_half(slots[i]);
      low[i] = is_known ? mine : unread;
      const u32 rest = add_low_half(low[i], static_cast<u64>(tile.payloads[i]));
      high[i] = is_known ? rest : 0;
      if (is_known) tile.drop(i);
    }
#pragma unroll
    for (u32 i = 0; i < Rows::kRows; ++i) add_high_half(low[i], high[i]);
    if (kFills && tile.live != 0 && !has_room()) add_known_globally(tile);
  }

  __device__ void add(T key, u64 sum) const {
    // Searching a full table takes longer than the way to the global one.
    const u32 slot = !kFills || key == 0 || has_room() ? claim(key) : kNoSlot;
    if (slot != kNoSlot) {
      const u32 low = my_low_half(slot);
      add_high_half(low, add_low_half(low, sum));
      return;
    }
    state().spilled = true;
    opsweep::add(global_, original(key), sum);
  }

  /// Empties the table, between barriers of its own. If the block has seen all the rows of its keys and
  /// spilled none, the groups are final and go straight to the output.
  __device__ void drain(bool saw_all_rows, const GroupOutput<T>& output) const {
    __shared__ u64 first_position;
    __syncthreads();
    const u32 groups = state().groups;
    const bool is_final = saw_all_rows && !state().spilled;
    if (is_final && threadIdx.x == 0) first_position = atomic_add(output.groups.get(), groups);
    __syncthreads();
    if (threadIdx.x == 0) state() = {};
    for (u32 i = threadIdx.x; i < groups; i += blockDim.x) {
      const u32 slot = used_slots()[i];
      const T key = slot == shape_.slots ? 0 : original(keys()[slot]);
      const u64 sum = take_sum(slot);
      keys()[slot] = 0;
      if (!is_final) {
        opsweep::add(global_, key, sum);
      } else if (first_position + i < output.keys.size()) {  // Verification reports a miscount.
        output.keys[first_position + i] = key;
        output.sums[first_position + i] = sum;
      }
    }
    __syncthreads();
  }

 private:
  static constexpr u32 kNoSlot = ~0U;

  struct State {
    u32 groups;
    bool spilled;
  };

  __device__ static State& state() {
    __shared__ State state;
    return state;
  }
  __device__ u32 copies() const { return 1U << shape_.copy_bits; }
  __device__ u32 sums() const { return (shape_.slots + 1) << shape_.copy_bits; }
  __device__ T* keys() const { return shared_memory<T>(); }
  __device__ u32* low_halves() const { return reinterpret_cast<u32*>(keys() + shape_.slots + 1); }
  __device__ u32* high_halves() const { return low_halves() + sums(); }
  __device__ u16* used_slots() const { return reinterpret_cast<u16*>(high_halves() + sums()); }

  /// Key 0 is left out. It may be frequent, and `add_known` never finds it here.
  template <class Rows>
  __device__ void add_known_globally(Rows& tile) const {
    typename Rows::Rows others = tile;
    keep(others, tile.keys, [](T key) { return key != 0; });
    tile.live ^= others.live;
    opsweep::add_known(global_, others, tile.keys, [&](u32 i) { return static_cast<u64>(tile.payloads[i]); });
    tile.live |= others.live;
  }

  __device__ static T original(T key) { return kTakesPartitions ? unscrambled(key) : key; }

  /// Instructions bound these kernels. The hash need not be a bijection, so narrow keys have a shorter one.
  __device__ u32 home(T key) const {
    if constexpr (kTakesPartitions)
      return __umulhi(top_word(static_cast<Bits<T>>(key) * kMultiplier<T, 0x94d049bb133111eb>), shape_.slots);
    if constexpr (sizeof(T) == 8) return __umulhi(top_word(mixed_hash(key)), shape_.slots);
    const u64 product = u64{static_cast<u32>(key)} * kGoldenMultiplier<u32>;
    return __umulhi((static_cast<u32>(product) ^ top_word(product)) * kHashMultiplier<u32>, shape_.slots);
  }
  __device__ u32 after(u32 slot, T key) const {
    constexpr auto kStepMultiplier = static_cast<Bits<T>>(0xbf58476d85ebca6b);
    slot += 1 + __umulhi(top_word(static_cast<Bits<T>>(key) * kStepMultiplier), shape_.slots - 1);
    return min(slot, slot - shape_.slots);
  }

  template <class Rows>
  __device__ void find_slots(const Rows& tile, u32 (&slots)[Rows::kRows], T (&found)[Rows::kRows]) const {
    bool all_at_home = true;
#pragma unroll
    for (u32 i = 0; i < Rows::kRows; ++i) {
      slots[i] = home(tile.keys[i]);
      found[i] = keys()[slots[i]];
      all_at_home &= found[i] == tile.keys[i];
    }
    if (__all_sync(kWholeWarp, all_at_home)) return;
    constexpr int kMinNewKeys = 4;
    const bool is_new = (found[0] == 0) & (tile.keys[0] != 0);
    if (kTakesPartitions && __popc(__ballot_sync(kWholeWarp, is_new)) >= kMinNewKeys &&
        __all_sync(kWholeWarp, has_room())) {
      claim_slots(tile, slots, found);
    } else {
      look_again(tile, slots, found);
    }
  }

  /// Takes each row that has not found its key one step further. For known keys one such step is nearly
  /// always enough.
  template <class Rows>
  __device__ void look_again(const Rows& tile, u32 (&slots)[Rows::kRows], T (&found)[Rows::kRows]) const {
#pragma unroll
    for (u32 i = 0; i < Rows::kRows; ++i) {
      const u32 next = after(slots[i], tile.keys[i]);
      const bool moves_on = found[i] != tile.keys[i];
      slots[i] = moves_on ? next : slots[i];
      if (moves_on) found[i] = keys()[next];
    }
  }

  /// Steps the whole tile on, claiming the empty slots that it meets, until no lane has two rows left.
  template <class Rows>
  __device__ void claim_slots(const Rows& tile, u32 (&slots)[Rows::kRows], T (&found)[Rows::kRows]) const {
    constexpr u32 kMaxSteps = 8;
    u32 claimed = 0;
#pragma unroll 1
    for (u32 step = 0;; ++step) {
      u32 left = 0;
#pragma unroll
      for (u32 i = 0; i < Rows::kRows; ++i) {
        const T key = tile.keys[i];
        const bool tries = (found[i] == 0) & (key != 0);
        if (tries) found[i] = atomic_replace(&keys()[slots[i]], T{0}, key);
        if (tries & (found[i] == 0)) claimed |= 1U << i;
        found[i] = found[i] == 0 ? key : found[i];
        left += (found[i] != key) & (key != 0);
      }
      if (step == kMaxSteps || __all_sync(kWholeWarp, left < 2)) break;
      look_again(tile, slots, found);
    }
    list_as_used(slots, claimed);
  }

  /// `chosen` has a bit for each of `slots`.
  template <u32 kSize>
  __device__ void list_as_used(const u32 (&slots)[kSize], u32 chosen) const {
    const u32 up_to_mine = warp_inclusive_sum<u32>(__popc(chosen));
    u32 first = 0;
    if (lane() == kWarpSize - 1) first = atomicAdd(&state().groups, up_to_mine);
    u32 end = __shfl_sync(kWholeWarp, first, kWarpSize - 1) + up_to_mine;
#pragma unroll
    for (u32 i = 0; i < kSize; ++i) {
      if ((chosen >> i & 1) != 0) used_slots()[--end] = slots[i];
    }
  }

  __device__ bool has_room() const {
    return static_cast<volatile u32&>(state().groups) < shape_.max_groups();
  }

  __device__ u32 claim(T key) const {
    // Warps that see room at the same time can fill the table, so a search needs an end of its own.
    constexpr u32 kMaxProbes = 40;
    const T mark = GlobalGroups<T>::Table::mark(key);
    const bool may_claim = has_room();
    u32 slot = key == 0 ? shape_.slots : home(key);
    T found = 0;
#pragma unroll 1
    for (u32 probe = 0; probe < kMaxProbes; ++probe) {
      found = keys()[slot];
      if (found == 0 && may_claim) found = atomic_replace(&keys()[slot], T{0}, mark);
      if (found == 0 || found == mark) break;
      slot = after(slot, key);
    }
    if (found == mark) return slot;
    if (found != 0 || !may_claim) return kNoSlot;
    used_slots()[atomicAdd(&state().groups, 1)] = slot;
    return slot;
  }

  /// Where this lane's copy lies, in bytes.
  __device__ u32 my_low_half(u32 slot) const {
    return my_first_low_half_ + slot * (u32{sizeof(u32)} << shape_.copy_bits);
  }

  /// A 64-bit atomic in shared memory is a loop, so the halves are added apart.
  /// Returns what is left to add to the high half.
  __device__ static u32 add_low_half(u32 low, u64 sum) {
    return (sum + atomicAdd(shared_memory<u32>(low), static_cast<u32>(sum))) >> 32;
  }
  __device__ void add_high_half(u32 low, u32 amount) const {
    if (amount != 0) atomicAdd(shared_memory<u32>(low) + sums(), amount);
  }

  __device__ u64 take_sum(u32 slot) const {
    u64 sum = 0;
#pragma unroll 1
    for (u32 copy = 0; copy < copies(); ++copy) {
      // Lanes start at different copies, and so in different banks.
      const u32 index = slot << shape_.copy_bits | ((copy + lane()) & (copies() - 1));
      sum += u64{high_halves()[index]} << 32 | low_halves()[index];
      high_halves()[index] = low_halves()[index] = 0;
    }
    return sum;
  }

  const SharedGroupsShape<T>& shape_;
  const GlobalGroups<T>& global_;
  u32 my_first_low_half_;
};

}  // namespace opsweep
