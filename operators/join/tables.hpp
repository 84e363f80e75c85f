// The join's tables in global or host memory. GPU and CPU threads run the same code.
//
// A table is probed through a cursor, so that a thread can have several probes in flight:
//   cursor = table.start(key);  while (table.next(key, cursor, match)) ...
// Where `kOneMatch` holds, `next` is called only once.
#pragma once

#include "operators/partition/rows.hpp"
#include "ptx/atomics.hpp"
#include "ptx/totals.hpp"

namespace opsweep {

template <class Slot>
OPSWEEP_HOST_DEVICE Slot read_slot(const Slot* slot) {
  return *slot;
}

#ifdef __CUDA_ARCH__
// Tables of rows are in global memory, and no kernel that reads one writes it.
OPSWEEP_HOST_DEVICE Row<i32> read_slot(const Row<i32>* slot) {
  const int2 pair = __ldg(reinterpret_cast<const int2*>(slot));
  return {pair.x, pair.y};
}
OPSWEEP_HOST_DEVICE Row<i64> read_slot(const Row<i64>* slot) {
  const longlong2 pair = __ldg(reinterpret_cast<const longlong2*>(slot));
  return {pair.x, pair.y};
}
#endif

/// Stores a row if the slot is empty, with one access where the hardware has so wide an atomic.
template <class T>
OPSWEEP_HOST_DEVICE bool take_if_empty(Row<T>* slot, Row<T> row) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(T) == 4) {
    const u64 bits = static_cast<u64>(row.payload) << 32 | static_cast<u32>(row.key);
    return atomic_replace(reinterpret_cast<u64*>(slot), u64{0}, bits) == 0;
  } else if constexpr (__CUDA_ARCH__ >= 900) {
    return atomicCAS(slot, Row<T>{}, row).key == 0;
  } else
#endif
  {
    const bool was_empty = atomic_replace(&slot->key, T{0}, row.key) == 0;
    if (was_empty) slot->payload = row.payload;
    return was_empty;
  }
}

/// Open addressing, one slot a distinct key. All zero bytes is an empty table. Probing is linear over pairs
/// of slots, as a slot's twin comes with it in the same sector of memory.
template <class Slot>
struct OpenSlots {
  using T = decltype(Slot::key);

  struct Cursor {
    u64 index;
    Slot slot;
  };

  /// Key 0 marks an empty slot, so that key itself lives in an extra last slot, marked 1. At least one
  /// other slot must stay empty, to end the search for an absent key.
  Slot* slots;
  u64 size;                ///< Even; without the extra slot.
  u32 used_hash_bits = 0;  ///< The top bits that partitioning has made equal.

  /// The key's slot, and whether this call made it so.
  struct Claim {
    Slot* slot;
    bool is_new;
  };

  [[nodiscard]] OPSWEEP_HOST_DEVICE Claim claim(T key) const {
    const u64 first = home(key);
    for (u64 index = first;; index = after(index, first)) {
      const T found = atomic_replace(&slots[index].key, T{0}, mark(key));
      if (found == 0 || found == mark(key)) return {&slots[index], found == 0};
    }
  }

  [[nodiscard]] OPSWEEP_HOST_DEVICE Cursor start(T key) const {
    const u64 index = home(key);
    return {index, read_slot(&slots[index])};
  }

  /// Moves the cursor to the key's slot, if it has one.
  OPSWEEP_HOST_DEVICE bool find(T key, Cursor& cursor) const {
    const u64 first = cursor.index;
    while (cursor.slot.key != mark(key) && cursor.slot.key != 0) {
      cursor.index = after(cursor.index, first);
      cursor.slot = read_slot(&slots[cursor.index]);
    }
    return cursor.slot.key != 0;
  }

  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 home(T key) const {
    return key == 0 ? size : scale_to(u64{hash_of(key)} << (64 - 8 * sizeof(T) + used_hash_bits), size);
  }

  OPSWEEP_HOST_DEVICE static T mark(T key) { return key == 0 ? 1 : key; }
  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 after(u64 index, u64 first) const {
    const u64 twin = index ^ 1;
    if (((index ^ first) & 1) == 0) return twin;
    return twin + 2 < size ? twin + 2 : first & 1;
  }
};

/// The least size of an open table that is above `slots`.
constexpr u64 open_size_above(u64 slots) { return (slots + 2) & ~u64{1}; }

/// For unique build keys: a slot is the row.
template <class T>
struct UniqueTable {
  static constexpr const char* kName = "unique";
  static constexpr bool kOneMatch = true;
  using Key = T;
  using Slot = Row<T>;
  using Match = T;
  using Cursor = typename OpenSlots<Slot>::Cursor;
  OpenSlots<Slot> open;

  /// Whether the key is new.
  OPSWEEP_HOST_DEVICE bool insert(Row<T> row, u64 /*row_number*/) const {
    const u64 first = open.home(row.key);
    row.key = open.mark(row.key);
    for (u64 index = first; !take_if_empty(&open.slots[index], row);) index = open.after(index, first);
    return true;
  }
  [[nodiscard]] OPSWEEP_HOST_DEVICE Cursor start(T key) const { return open.start(key); }
  OPSWEEP_HOST_DEVICE bool next(T key, Cursor& cursor, Match& match) const {
    const bool found = open.find(key, cursor);
    match = cursor.slot.payload;
    return found;
  }
};

/// For summing over duplicate build keys: a slot holds the count and the payload sum of a key's rows, so a
/// probe costs the same however many there are.
template <class T>
struct FoldedTable {
  static constexpr const char* kName = "folded";
  static constexpr bool kOneMatch = true;
  using Key = T;
  struct Slot {
    T key;
    Totals rows;
  };
  using Match = Totals;
  using Cursor = typename OpenSlots<Slot>::Cursor;
  OpenSlots<Slot> open;

  OPSWEEP_HOST_DEVICE bool insert(Row<T> row, u64 /*row_number*/) const {
    const auto [slot, is_new] = open.claim(row.key);
    accumulate(&slot->rows.matches, 1);
    accumulate(&slot->rows.sum, static_cast<u64>(row.payload));
    return is_new;
  }
  [[nodiscard]] OPSWEEP_HOST_DEVICE Cursor start(T key) const { return open.start(key); }
  OPSWEEP_HOST_DEVICE bool next(T key, Cursor& cursor, Match& match) const {
    const bool found = open.find(key, cursor);
    match = cursor.slot.rows;
    return found;
  }
};

/// For listing duplicate build keys: a slot heads a list of its key's rows, numbered from 1.
template <class T>
struct ListTable {
  static constexpr const char* kName = "lists";
  static constexpr bool kOneMatch = false;
  using Key = T;
  struct Slot {
    T key;
    u64 head;
  };
  struct Link {
    T payload;
    u64 next;
  };
  using Match = T;
  using Cursor = u64;
  OpenSlots<Slot> open;
  Link* links = nullptr;

  OPSWEEP_HOST_DEVICE bool insert(Row<T> row, u64 row_number) const {
    const auto [slot, is_new] = open.claim(row.key);
    links[row_number] = {row.payload, atomic_exchange(&slot->head, row_number + 1)};
    return is_new;
  }
  [[nodiscard]] OPSWEEP_HOST_DEVICE Cursor start(T key) const {
    auto cursor = open.start(key);
    return open.find(key, cursor) ? cursor.slot.head : 0;
  }
  OPSWEEP_HOST_DEVICE bool next(T /*key*/, Cursor& cursor, Match& match) const {
    if (cursor == 0) return false;
    const Link link = links[cursor - 1];
    match = link.payload;
    cursor = link.next;
    return true;
  }
};

/// For build keys that are each of `size` consecutive values once: the key is the address. Every slot is
/// written, so there is nothing to clear.
template <class T>
struct PerfectTable {
  static constexpr const char* kName = "perfect";
  static constexpr bool kOneMatch = true;
  using Key = T;
  using Match = T;
  struct Cursor {};
  T* payloads;
  u64 size;
  T min_key;

  OPSWEEP_HOST_DEVICE bool insert(Row<T> row, u64 /*row_number*/) const {
    payloads[index_of(row.key)] = row.payload;
    return true;
  }
  [[nodiscard]] OPSWEEP_HOST_DEVICE Cursor start(T /*key*/) const { return {}; }
  OPSWEEP_HOST_DEVICE bool next(T key, Cursor& /*cursor*/, Match& match) const {
    if (index_of(key) >= size) return false;
    match = payloads[index_of(key)];
    return true;
  }

 private:
  [[nodiscard]] OPSWEEP_HOST_DEVICE Bits<T> index_of(T key) const {
    return static_cast<Bits<T>>(key) - static_cast<Bits<T>>(min_key);
  }
};

/// What one probe row adds to the answer, given one build payload or the totals of several.
template <class T>
OPSWEEP_HOST_DEVICE Totals product(T build_payload, T probe_payload) {
  return {1, static_cast<u64>(build_payload) * static_cast<u64>(probe_payload)};
}
template <class T>
OPSWEEP_HOST_DEVICE Totals product(const Totals& build_rows, T probe_payload) {
  return {build_rows.matches, build_rows.sum * static_cast<u64>(probe_payload)};
}

}  // namespace opsweep
