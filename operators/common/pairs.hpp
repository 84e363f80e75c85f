// Rows of a key and a payload, as partitioning, joining, grouping and sorting see them.
#pragma once

#include "ptx/hash.hpp"
#include "ptx/launchable.hpp"
#include "ptx/tile.hpp"

namespace opsweep {

/// The payload of keys that have none.
struct NoPayload {};
template <class P>
constexpr u32 kPayloadBytes = std::is_same_v<P, NoPayload> ? 0 : sizeof(P);

/// It is aligned to its size, so that one access moves it.
template <class T, class P = T>
struct alignas(2 * (sizeof(T) > sizeof(P) ? sizeof(T) : sizeof(P))) Pair {
  T key;
  /// Padding at the end would be copied byte by byte.
  std::conditional_t<(sizeof(T) > sizeof(P)), T, P> payload;

  OPSWEEP_HOST_DEVICE static Pair at(const T* keys, const P* payloads, u64 row) {
    return {keys[row], payloads[row]};
  }
};

/// An empty member that takes no room is laid out wrongly by nvcc 13.0.
template <class T>
struct Pair<T, NoPayload> {
  T key;

  OPSWEEP_HOST_DEVICE static Pair at(const T* keys, const NoPayload* /*payloads*/, u64 row) {
    return {keys[row]};
  }
};

/// Expands `macro(T, P)` for each type of key with each of payload.
#define OPSWEEP_FOR_EACH_ROW_TYPE(macro) \
  macro(i32, NoPayload) macro(i32, i32) macro(i32, i64) macro(i64, NoPayload) macro(i64, i32) macro(i64, i64)

/// Gives a key its partition: the top `bits` bits of the key times a multiplier, plus an addend. `bits` is at
/// least 1.
template <class T>
struct Radix {
  Bits<T> multiplier;
  u32 bits;
  bool scrambles = true;  ///< Whether the key is scrambled first.
  Bits<T> addend = 0;

  /// The top bits of `hash_of`.
  static Radix of_hash(u32 bits) { return {kHashMultiplier<T>, bits}; }
  static Radix of_fibonacci_hash(u32 bits) { return {kGoldenMultiplier<T>, bits, false}; }
  static Radix of_low_key_bits(u32 bits) { return {Bits<T>{1} << (8 * sizeof(T) - bits), bits, false}; }

  /// Keeps the order of keys from `min` to `max`, and spreads them over more than half of the partitions.
  static Radix of_range(T min, T max, u32 bits) {
    const Bits<T> multiplier = ~Bits<T>{0} / (min == max ? 1 : offset_from(min, max));
    return {multiplier, bits, false, -static_cast<Bits<T>>(min) * multiplier};
  }

  [[nodiscard]] OPSWEEP_HOST_DEVICE u32 partitions() const { return 1U << bits; }
  OPSWEEP_HOST_DEVICE u32 operator()(T key) const {
    return of_scrambled(scrambles ? static_cast<T>(scrambled(key)) : key);
  }
  [[nodiscard]] OPSWEEP_HOST_DEVICE u32 of_scrambled(T key) const {
    return top_word(product(key)) >> (32 - bits);
  }
  [[nodiscard]] OPSWEEP_HOST_DEVICE Bits<T> product(T key) const {
    return static_cast<Bits<T>>(key) * multiplier + addend;
  }
};

/// Rows as two columns, the way inputs come.
template <class T, class P = T>
struct ColumnRows {
  using Key = T;
  using Payload = P;
  using Row = Pair<T, P>;
  using Item = T;
  static constexpr const char* kName = "columns";
  LaunchablePtr<const T> keys;
  LaunchablePtr<const P> payloads;
  u64 rows = 0;

  [[nodiscard]] ColumnRows slice(u64 first, u64 count) const {
    return {keys.offset(static_cast<i64>(first)),
            payloads.offset(kPayloadBytes<P> != 0 ? static_cast<i64>(first) : 0), count};
  }

#ifdef __CUDACC__
  __device__ Row pair(u64 row) const { return Row::at(keys.get(), payloads.get(), row); }
  // To a kernel that walks partitions, columns are a single one.
  __device__ u32 partitions() const { return 1; }
  __device__ RowRange range(u32 /*partition*/) const { return {0, rows}; }
  __device__ u64 rows_before(u32 partition) const { return partition * rows; }
#endif
};

/// Two columns that rows are written to.
template <class T, class P = T>
struct OutputColumns {
  LaunchableSpan<T> keys;
  LaunchableSpan<P> payloads;

  [[nodiscard]] ColumnRows<T, P> first(u64 rows) const { return {keys.data(), payloads.data(), rows}; }

#ifdef __CUDACC__
  __device__ Pair<T, P> pair(u64 row) const { return Pair<T, P>::at(keys.get(), payloads.get(), row); }
  __device__ void set(u64 row, Pair<T, P> pair) const {
    keys[row] = pair.key;
    if constexpr (kPayloadBytes<P> != 0) payloads[row] = pair.payload;
  }
#endif
};

/// Rows grouped by partition. There may be gaps between partitions.
template <class T, class P = T>
struct PartitionedRows {
  using Key = T;
  using Payload = P;
  using Row = Pair<T, P>;
  using Item = Row;
  static constexpr const char* kName = "partitions";
  LaunchablePtr<const Row> rows;
  LaunchableSpan<const RowRange> ranges;
  /// The rows in earlier partitions, with one more entry for the total.
  LaunchableSpan<const u64> offsets;

#ifdef __CUDACC__
  __device__ Row pair(u64 row) const { return rows[row]; }
  __device__ u32 partitions() const { return ranges.size(); }
  __device__ RowRange range(u32 partition) const { return ranges[partition]; }
  __device__ u64 rows_before(u32 partition) const { return offsets[partition]; }
#endif
};

}  // namespace opsweep
