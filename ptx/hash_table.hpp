// Tables of keys and values. GPU and CPU threads run the same code.
//
// A table is probed through a cursor, so that a thread can have several probes in flight:
//   cursor = table.start(key);  while (table.next(key, cursor, value)) ...
// Where `kOneMatch` holds, `next` is called only once. `place_of` gives each key that is present a number of
// its own, which is at most the table's size.
#pragma once

#include <cstring>

#include "ptx/atomics.hpp"
#include "ptx/hash.hpp"

namespace opsweep {

template <class Key, class Value>
struct UnalignedSlot {
  Key key;
  Value value;
};

/// A slot of 8 or 16 bytes is aligned to its size, so that one access reads or replaces it.
template <class Key, class Value>
constexpr bool kIsOneAccess =
    sizeof(UnalignedSlot<Key, Value>) == 8 || sizeof(UnalignedSlot<Key, Value>) == 16;

template <class Key, class Value>
struct alignas(kIsOneAccess<Key, Value> ? sizeof(UnalignedSlot<Key, Value>)
                                        : alignof(UnalignedSlot<Key, Value>)) Slot {
  Key key;
  Value value;
};

/// What sets a table apart besides its key and value.
struct TableOptions {
  bool mixes_hash = false;  ///< Whether it uses `mixed_hash` in place of `hash_of`.
  bool is_in_shared_memory = false;
};

/// The smallest size of a hash table that is above `slots`.
OPSWEEP_HOST_DEVICE constexpr u64 table_size_above(u64 slots) { return (slots + 2) & ~u64{1}; }

/// Open addressing, with one slot a distinct key. All zero bytes is an empty table. Probing is linear over
/// pairs of slots, as a slot's twin comes with it in the same sector of memory.
///
/// It is a view, which kernels take by value. No kernel may both probe and change a table in global memory.
template <class KeyType, class ValueType, TableOptions kOptions = TableOptions{}>
struct HashTable {
  static_assert(sizeof(KeyType) >= 4, "the GPU has no narrower atomics");

  using Key = KeyType;
  using Value = ValueType;
  using Slot = opsweep::Slot<Key, Value>;
  static constexpr bool kOneMatch = true;

  /// Key 0 marks an empty slot, so that key itself lives in an extra last slot, marked 1. At least one
  /// other slot must stay empty, to end the search for an absent key.
  Slot* slots;
  u64 size;                ///< It is even, and leaves out the extra slot.
  u32 used_hash_bits = 0;  ///< The top bits that partitioning has made equal.

  /// The largest table that `count` slots hold. They must be at least three more than its keys.
  OPSWEEP_HOST_DEVICE static HashTable in(Slot* slots, u64 count) { return {slots, (count - 1) & ~u64{1}}; }

  /// For a key that is not in the table, and that no other thread adds.
  OPSWEEP_HOST_DEVICE void insert_unique(Key key, Value value) const {
    const u64 first = home(key);
    for (u64 index = first; !take_if_empty(&slots[index], {mark(key), value});) index = after(index, first);
  }

  struct Claim {
    Value* value;  ///< Null if the search was given up.
    bool is_new;
  };

  /// Finds the key's value, or gives the key a slot whose value is zeros. `gives_up(probes)` is asked after
  /// each slot that holds another key.
  template <class GivesUp>
  [[nodiscard]] OPSWEEP_HOST_DEVICE Claim claim(Key key, GivesUp gives_up) const {
    const u64 first = home(key);
    for (u64 index = first, probes = 1;; index = after(index, first), ++probes) {
      // A key never changes once it is set, so a stale read only costs the atomic.
      Key found = peek(&slots[index].key);
      if (found == 0) found = atomic_replace(&slots[index].key, Key{0}, mark(key));
      if (found == 0 || found == mark(key)) return {&slots[index].value, found == 0};
      if (gives_up(probes)) return {};
    }
  }

  [[nodiscard]] OPSWEEP_HOST_DEVICE Claim claim(Key key) const {
    return claim(key, [](u64 /*probes*/) { return false; });
  }

  /// Merges an aggregate into the key's, and says whether the key is new.
  OPSWEEP_HOST_DEVICE bool add(Key key, const Value& part) const {
    const auto [value, is_new] = claim(key);
    accumulate(value, part);
    return is_new;
  }

  struct Cursor {
    u64 index;
    Slot slot;
  };

  [[nodiscard]] OPSWEEP_HOST_DEVICE Cursor start(Key key) const {
    const u64 index = home(key);
    return {index, read(index)};
  }

  OPSWEEP_HOST_DEVICE bool next(Key key, Cursor& cursor, Value& value) const {
    const u64 first = cursor.index;
    while (cursor.slot.key != mark(key) && cursor.slot.key != 0) {
      cursor.index = after(cursor.index, first);
      cursor.slot = read(cursor.index);
    }
    value = cursor.slot.value;
    return cursor.slot.key != 0;
  }

  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 place_of(Key key) const {
    Cursor cursor = start(key);
    Value value{};
    next(key, cursor, value);
    return cursor.index;
  }

  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 home(Key key) const {
    if constexpr (kOptions.mixes_hash) return key == 0 ? size : scale_to(mixed_hash(key), size);
    return key == 0 ? size : scale_to(u64{hash_of(key)} << (64 - 8 * sizeof(Key) + used_hash_bits), size);
  }

  /// What a slot holds for a key.
  OPSWEEP_HOST_DEVICE static Key mark(Key key) { return key == 0 ? 1 : key; }

 private:
  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 after(u64 index, u64 first) const {
    const u64 twin = index ^ 1;
    if (((index ^ first) & 1) == 0) return twin;
    return twin + 2 < size ? twin + 2 : first & 1;
  }

  [[nodiscard]] OPSWEEP_HOST_DEVICE Slot read(u64 index) const {
#ifdef __CUDA_ARCH__
    if constexpr (kIsOneAccess<Key, Value> && !kOptions.is_in_shared_memory) {
      using Words = std::conditional_t<sizeof(Slot) == 8, uint2, ulonglong2>;
      return as<Slot>(__ldg(reinterpret_cast<const Words*>(&slots[index])));
    }
#endif
    return slots[index];
  }

  OPSWEEP_HOST_DEVICE static bool take_if_empty(Slot* slot, Slot entry) {
#ifdef __CUDA_ARCH__
    if constexpr (sizeof(Slot) == 8) {
      return atomic_replace(reinterpret_cast<u64*>(slot), u64{0}, as<u64>(entry)) == 0;
    } else if constexpr (sizeof(Slot) == 16 && __CUDA_ARCH__ >= 900) {
      return as<Slot>(atomicCAS(reinterpret_cast<ulonglong2*>(slot), ulonglong2{}, as<ulonglong2>(entry)))
                 .key == 0;
    } else
#endif
    {
      const bool was_empty = atomic_replace(&slot->key, Key{0}, entry.key) == 0;
      if (was_empty) slot->value = entry.value;
      return was_empty;
    }
  }

  template <class To, class From>
  OPSWEEP_HOST_DEVICE static To as(const From& from) {
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
  }
};

/// It keeps any number of values for a key: a slot heads a list of them, whose links are numbered from 1.
template <class KeyType, class ValueType>
struct MultiTable {
  using Key = KeyType;
  using Value = ValueType;
  using Cursor = u64;
  static constexpr bool kOneMatch = false;

  struct Link {
    Value value;
    u64 next;
  };

  using Heads = HashTable<Key, u64>;

  Heads heads;
  Link* links = nullptr;

  /// Each value needs a `number` of its own, which picks its link. Says whether the key is new.
  OPSWEEP_HOST_DEVICE bool insert(Key key, Value value, u64 number) const {
    const auto [head, is_new] = heads.claim(key);
    links[number] = {value, atomic_exchange(head, number + 1)};
    return is_new;
  }

  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 place_of(Key key) const { return heads.place_of(key); }
  [[nodiscard]] OPSWEEP_HOST_DEVICE Cursor start(Key key) const {
    auto cursor = heads.start(key);
    u64 head = 0;
    return heads.next(key, cursor, head) ? head : 0;
  }

  OPSWEEP_HOST_DEVICE bool next(Key /*key*/, Cursor& cursor, Value& value) const {
    if (cursor == 0) return false;
    const Link link = links[cursor - 1];
    value = link.value;
    cursor = link.next;
    return true;
  }
};

/// For keys that are each of `size` consecutive values once: the key is the address. Every value is
/// written, so there is nothing to clear.
template <class KeyType, class ValueType>
struct DirectTable {
  using Key = KeyType;
  using Value = ValueType;
  struct Cursor {};
  static constexpr bool kOneMatch = true;

  Value* values;
  u64 size;
  Key min_key;

  OPSWEEP_HOST_DEVICE void insert_unique(Key key, Value value) const {
    values[offset_from(min_key, key)] = value;
  }

  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 place_of(Key key) const { return offset_from(min_key, key); }
  [[nodiscard]] OPSWEEP_HOST_DEVICE Cursor start(Key /*key*/) const { return {}; }

  OPSWEEP_HOST_DEVICE bool next(Key key, Cursor& /*cursor*/, Value& value) const {
    if (offset_from(min_key, key) >= size) return false;
    value = values[offset_from(min_key, key)];
    return true;
  }
};

/// For unique keys from `size` consecutive values, some of which may be missing. All zero bytes is an empty
/// table.
template <class KeyType, class ValueType>
struct GappedDirectTable {
  using Key = KeyType;
  using Value = ValueType;
  /// In place of a key it has 1, or 0 if it is empty.
  using Slot = opsweep::Slot<Key, Value>;
  using Cursor = Slot;
  static constexpr bool kOneMatch = true;

  Slot* slots;
  u64 size;
  Key min_key;

  OPSWEEP_HOST_DEVICE void insert_unique(Key key, Value value) const {
    slots[offset_from(min_key, key)] = {1, value};
  }

  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 place_of(Key key) const { return offset_from(min_key, key); }
  [[nodiscard]] OPSWEEP_HOST_DEVICE Cursor start(Key key) const {
    return offset_from(min_key, key) < size ? slots[offset_from(min_key, key)] : Slot{};
  }

  OPSWEEP_HOST_DEVICE bool next(Key /*key*/, Cursor& cursor, Value& value) const {
    value = cursor.value;
    return cursor.key != 0;
  }
};

}  // namespace opsweep
