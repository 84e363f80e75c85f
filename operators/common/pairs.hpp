// Rows of a key and a payload, of one width, as partitioning, joining and grouping see them.
#pragma once

#include "ptx/hash.hpp"
#include "ptx/launchable.hpp"
#include "ptx/tile.hpp"

namespace opsweep {

template <class T>
struct alignas(2 * sizeof(T)) Pair {
  T key;
  T payload;
};

/// Gives a key its partition: the top `bits` bits of the key times a multiplier. `bits` is at least 1.
template <class T>
struct Radix {
  Bits<T> multiplier;
  u32 bits;
  bool scrambles = true;  ///< Whether the key is scrambled first.

  /// The top bits of `hash_of`.
  static Radix of_hash(u32 bits) { return {kHashMultiplier<T>, bits}; }
  static Radix of_fibonacci_hash(u32 bits) { return {kGoldenMultiplier<T>, bits, false}; }
  static Radix of_low_key_bits(u32 bits) { return {Bits<T>{1} << (8 * sizeof(T) - bits), bits, false}; }

  [[nodiscard]] OPSWEEP_HOST_DEVICE u32 partitions() const { return 1U << bits; }
  OPSWEEP_HOST_DEVICE u32 operator()(T key) const {
    return of_scrambled(scrambles ? static_cast<T>(scrambled(key)) : key);
  }
  [[nodiscard]] OPSWEEP_HOST_DEVICE u32 of_scrambled(T key) const {
    return top_word(static_cast<Bits<T>>(key) * multiplier) >> (32 - bits);
  }
};

/// Rows as two columns, the way inputs come.
template <class T>
struct ColumnRows {
  using Key = T;
  using Item = T;
  static constexpr const char* kName = "columns";
  LaunchablePtr<const T> keys;
  LaunchablePtr<const T> payloads;
  u64 rows = 0;

  [[nodiscard]] ColumnRows slice(u64 first, u64 count) const {
    return {keys.offset(static_cast<i64>(first)), payloads.offset(static_cast<i64>(first)), count};
  }

#ifdef __CUDACC__
  __device__ Pair<T> pair(u64 row) const { return {keys[row], payloads[row]}; }
  // To a kernel that walks partitions, columns are a single one.
  __device__ u32 partitions() const { return 1; }
  __device__ RowRange range(u32 /*partition*/) const { return {0, rows}; }
  __device__ u64 rows_before(u32 partition) const { return partition * rows; }
#endif
};

/// Rows grouped by partition. There may be gaps between partitions.
template <class T>
struct PartitionedRows {
  using Key = T;
  using Item = Pair<T>;
  static constexpr const char* kName = "partitions";
  LaunchablePtr<const Pair<T>> rows;
  LaunchableSpan<const RowRange> ranges;
  /// The rows in earlier partitions, with one more entry for the total.
  LaunchableSpan<const u64> offsets;

#ifdef __CUDACC__
  __device__ Pair<T> pair(u64 row) const { return rows[row]; }
  __device__ u32 partitions() const { return ranges.size(); }
  __device__ RowRange range(u32 partition) const { return ranges[partition]; }
  __device__ u64 rows_before(u32 partition) const { return offsets[partition]; }
#endif
};

}  // namespace opsweep
