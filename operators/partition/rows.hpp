// Rows of a key and a payload, as partitioning and joining see them.
#pragma once

#include <type_traits>

#include "harness/memory/launchable.hpp"

namespace opsweep {

template <class T>
using Bits = std::make_unsigned_t<T>;

template <class T>
struct alignas(2 * sizeof(T)) Row {
  T key;
  T payload;
};

struct RowRange {
  u64 begin = 0;
  u64 end = 0;

  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 size() const { return end - begin; }
};

/// 2^width over the golden ratio. It is odd, so multiplying by it loses nothing of a key.
template <class T>
constexpr Bits<T> kHashMultiplier = static_cast<Bits<T>>(0x9e3779b97f4a7c15 >> (64 - 8 * sizeof(T))) | 1;

/// Its top bits are the well-mixed ones.
template <class T>
OPSWEEP_HOST_DEVICE Bits<T> hash_of(T key) {
  return static_cast<Bits<T>>(key) * kHashMultiplier<T>;
}

template <class Unsigned>
OPSWEEP_HOST_DEVICE u32 top_word(Unsigned bits) {
  return static_cast<u32>(bits >> (8 * sizeof(Unsigned) - 32));
}

/// Gives a key its partition: the top `bits` bits of the key times a multiplier. `bits` is at least 1.
template <class T>
struct Radix {
  Bits<T> multiplier;
  u32 bits;

  static Radix of_hash(u32 bits) { return {kHashMultiplier<T>, bits}; }
  static Radix of_low_key_bits(u32 bits) { return {Bits<T>{1} << (8 * sizeof(T) - bits), bits}; }

  [[nodiscard]] OPSWEEP_HOST_DEVICE u32 partitions() const { return 1U << bits; }
  OPSWEEP_HOST_DEVICE u32 operator()(T key) const {
    return top_word(static_cast<Bits<T>>(key) * multiplier) >> (32 - bits);
  }
};

/// Rows as two columns, the way inputs come.
template <class T>
struct ColumnRows {
  using Key = T;
  static constexpr const char* kName = "columns";
  LaunchablePtr<const T> keys;
  LaunchablePtr<const T> payloads;
  u64 rows = 0;

  [[nodiscard]] ColumnRows slice(u64 first, u64 count) const {
    return {keys.offset(static_cast<i64>(first)), payloads.offset(static_cast<i64>(first)), count};
  }

#ifdef __CUDACC__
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
  static constexpr const char* kName = "partitions";
  LaunchablePtr<const Row<T>> rows;
  LaunchableSpan<const RowRange> ranges;
  /// The rows in earlier partitions, with one more entry for the total.
  LaunchableSpan<const u64> offsets;

#ifdef __CUDACC__
  __device__ u32 partitions() const { return ranges.size(); }
  __device__ RowRange range(u32 partition) const { return ranges[partition]; }
  __device__ u64 rows_before(u32 partition) const { return offsets[partition]; }
#endif
};

}  // namespace opsweep
