// What the join keeps for a build key. Each table's `insert` takes a row and its number, and says whether
// the key is new.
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

  OPSWEEP_HOST_DEVICE bool insert(T key, T payload, u64 /*number*/) const {
    return this->add(key, {1, static_cast<u64>(payload)});
  }
};

/// For listing duplicate build keys.
template <class T>
struct ListTable : MultiTable<T, T> {
  static constexpr const char* kName = "lists";
};

/// For dense unique build keys.
template <class T>
struct PerfectTable : DirectTable<T, T> {
  static constexpr const char* kName = "perfect";

  OPSWEEP_HOST_DEVICE bool insert(T key, T payload, u64 /*number*/) const {
    this->insert_unique(key, payload);
    return true;
  }
};

/// What a probe row adds to the answer, with one partner or with all its partners folded.
OPSWEEP_HOST_DEVICE Totals product(i64 build_payload, i64 probe_payload) {
  return {1, static_cast<u64>(build_payload) * static_cast<u64>(probe_payload)};
}

OPSWEEP_HOST_DEVICE Totals product(const Totals& partners, i64 probe_payload) {
  return {partners.matches, partners.sum * static_cast<u64>(probe_payload)};
}

}  // namespace opsweep
