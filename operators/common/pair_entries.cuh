// Stamps out a module's entries for each width of key and payload, under the names that `entry_for` gives.
#pragma once

#include "operators/common/pairs.hpp"
#include "ptx/entry.cuh"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.

/// As OPSWEEP_ENTRY, but the arguments may also mention `Columns` and `Partitions`, the two sources of such
/// rows.
#define OPSWEEP_PAIR_ENTRY(name, Key, Payload, ...)   \
  namespace name##_entry {                            \
    using Columns = ColumnRows<Key, Payload>;         \
    using Partitions = PartitionedRows<Key, Payload>; \
  }                                                   \
  OPSWEEP_ENTRY(name, Key, __VA_ARGS__)

#define OPSWEEP_LIKE_PAIR_ENTRIES(name, ...)          \
  OPSWEEP_PAIR_ENTRY(name##_4, i32, i32, __VA_ARGS__) \
  OPSWEEP_PAIR_ENTRY(name##_8, i64, i64, __VA_ARGS__)

#define OPSWEEP_UNLIKE_PAIR_ENTRIES(name, ...)                \
  OPSWEEP_PAIR_ENTRY(name##_4_0, i32, NoPayload, __VA_ARGS__) \
  OPSWEEP_PAIR_ENTRY(name##_4_8, i32, i64, __VA_ARGS__)       \
  OPSWEEP_PAIR_ENTRY(name##_8_0, i64, NoPayload, __VA_ARGS__) \
  OPSWEEP_PAIR_ENTRY(name##_8_4, i64, i32, __VA_ARGS__)

#define OPSWEEP_PAIR_ENTRIES(name, ...)        \
  OPSWEEP_LIKE_PAIR_ENTRIES(name, __VA_ARGS__) \
  OPSWEEP_UNLIKE_PAIR_ENTRIES(name, __VA_ARGS__)

// NOLINTEND(bugprone-macro-parentheses)
