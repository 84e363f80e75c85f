// What the join keeps for a build key. A table's `insert` takes a row and its number, and says whether the
// key is new. GPU threads insert repeated keys a tile at a time instead: see inserts.cuh.
#pragma once

#include "ptx/aggregates.hpp"
#include "ptx/hash_table.hpp"

namespace opsweep {

/// For unique build keys: a key has its payload.
template <class T>
struct UniqueTable : HashTable<T, T> {
  static constexpr const char* kName = "unique";

  OPSWEEP_HOST_DEVICE bool insert(T key, T payload, u64 /*number*/) const {
    this->insert_unique(key, payload);
    return true;
  }
};

/// For summing over duplicate build keys: a key has the count and the payload sum of its rows, so a probe
/// costs the same however many there are.
template <class T, TableOptions kOptions = TableOptions{}>
struct FoldedTable : HashTable<T, Totals, kOptions> {
  static constexpr const char* kName = "folded";

  OPSWEEP_HOST_DEVICE bool insert(T key, i64 payload, u64 /*number*/) const {
    return this->add(key, {1, static_cast<u64>(payload)});
  }
};

/// For listing duplicate build keys on the CPU.
template <class T>
using LinkedTable = MultiTable<T, T>;

/// The payloads of one key's build rows.
template <class T>
struct List {
  T first;
  u64 rows;
  const T* rest;
};

template <class T>
struct ListHead {
  T first;
  u32 rows;
  u32 rest;
};

/// A build row that is not the first of its key.
template <class T>
struct Repeat {
  ListHead<T>* head;
  u32 rank;
  T payload;
};

struct ListCounts {
  u64 repeats;
  u64 reserved;
};

/// For listing duplicate build keys on the GPU. A key's payloads lie side by side, so that many threads can
/// copy one list. Rows wait in `repeats` until every list's length is known.
template <class T>
struct ListTable : HashTable<T, ListHead<T>> {
  static constexpr const char* kName = "lists";
  static constexpr u64 kMaxRows = 0xffffffff;
  using Heads = HashTable<T, ListHead<T>>;
  using Value = List<T>;

  Repeat<T>* repeats = nullptr;
  T* rests = nullptr;
  ListCounts* counts = nullptr;

  OPSWEEP_HOST_DEVICE bool next(T key, typename Heads::Cursor& cursor, List<T>& list) const {
    ListHead<T> head{};
    const bool is_found = Heads::next(key, cursor, head);
    list = {head.first, head.rows, rests + head.rest};
    return is_found;
  }
};

/// For unique build keys with no gaps.
template <class T>
struct PerfectTable : DirectTable<T, T> {
  static constexpr const char* kName = "perfect";
};

/// For unique build keys from a narrow range.
template <class T>
struct GappedTable : GappedDirectTable<T, T> {
  static constexpr const char* kName = "gapped";
};

template <class Table>
constexpr bool kHoldsLists = std::is_same_v<Table, ListTable<typename Table::Key>>;
template <class Table>
constexpr bool kHoldsRepeats = kHoldsLists<Table> || std::is_same_v<typename Table::Value, Totals>;

/// What a probe row adds to the answer, with one partner or with all its partners folded.
OPSWEEP_HOST_DEVICE Totals product(i64 build_payload, i64 probe_payload) {
  return {1, static_cast<u64>(build_payload) * static_cast<u64>(probe_payload)};
}

OPSWEEP_HOST_DEVICE Totals product(const Totals& partners, i64 probe_payload) {
  return {partners.matches, partners.sum * static_cast<u64>(probe_payload)};
}

}  // namespace opsweep
