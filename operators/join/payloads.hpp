// Wide rows, which have any number of payloads of either width. Tables and tiles still hold pairs, in which a
// handle takes the payload's place: a number by which the row's payloads are found once it is known to be
// written.
#pragma once

#include "operators/common/pairs.hpp"

namespace opsweep {

constexpr u32 kMaxPayloads = 8;

template <class V>
OPSWEEP_HOST_DEVICE V value_at(const std::byte* address) {
#ifdef __CUDA_ARCH__
  return __ldg(reinterpret_cast<const V*>(address));
#else
  return *reinterpret_cast<const V*>(address);
#endif
}

/// A single payload that is as wide as the key can be its own handle.
constexpr bool fits_in_handle(u32 payloads, u32 payload_bytes, u32 key_bytes) {
  return payloads == 1 && payload_bytes == key_bytes;
}

/// Where one side's payloads lie: in columns, or side by side in rows.
struct Payloads {
  u32 count = 0;
  u32 value_bytes = 0;
  u32 stride = 0;
  /// Whether the one payload is its own handle.
  bool is_handle = false;
  const std::byte* columns[kMaxPayloads]{};

  template <class T>
  [[nodiscard]] OPSWEEP_HOST_DEVICE const std::byte* address(u32 column, T handle) const {
    return columns[column] + u64{static_cast<Bits<T>>(handle)} * stride;
  }

  template <class T>
  [[nodiscard]] OPSWEEP_HOST_DEVICE i64 value(u32 column, T handle) const {
    if (is_handle) return handle;
    return value_bytes == 4 ? value_at<i32>(address(column, handle)) : value_at<i64>(address(column, handle));
  }

  /// What a row brings to a sum.
  template <class T>
  [[nodiscard]] OPSWEEP_HOST_DEVICE i64 first(T handle) const {
    return count != 0 ? value(0, handle) : 0;
  }
};

/// Rows in columns or side by side, as a source of pairs.
template <class T>
struct WideRows {
  using Key = T;
  using Payload = T;
  using Row = Pair<T>;

  const std::byte* keys = nullptr;
  /// If it is null, the handles count up from `first_handle`.
  const std::byte* handles = nullptr;
  u32 stride = 0;  ///< Of both.
  u64 first_handle = 0;
  u64 rows = 0;
  Payloads payloads{};

  /// `column(i)` is where each of so many columns starts, the keys first.
  template <class GetColumn>
  static WideRows in_columns(u64 rows, u32 columns, u32 payload_bytes, GetColumn column) {
    WideRows all{.keys = column(0),
                 .stride = sizeof(T),
                 .rows = rows,
                 .payloads = {columns - 1, payload_bytes, payload_bytes}};
    for (u32 i = 0; i < all.payloads.count; ++i) all.payloads.columns[i] = column(1 + i);
    return all;
  }

  [[nodiscard]] OPSWEEP_HOST_DEVICE Row pair(u64 row) const {
    return {value_at<T>(keys + row * stride),
            handles != nullptr ? value_at<T>(handles + row * stride) : static_cast<T>(first_handle + row)};
  }

  /// Handles that count up start anew in a slice, so that no number of rows is too large for them.
  [[nodiscard]] WideRows slice(u64 first, u64 count) const {
    WideRows part = *this;
    part.keys += first * stride;
    part.rows = count;
    if (handles != nullptr) part.handles += first * stride;
    if (handles != nullptr && !payloads.is_handle) return part;
    for (u32 i = 0; i < payloads.count; ++i)
      part.payloads.columns[i] += (first_handle + first) * payloads.stride;
    part.first_handle = 0;
    return part;
  }

  /// The same rows, with their payload as their handle if that can be.
  [[nodiscard]] WideRows carrying_payload() const {
    WideRows carrying = *this;
    if (!fits_in_handle(payloads.count, payloads.value_bytes, sizeof(T))) return carrying;
    carrying.handles = payloads.columns[0];
    carrying.payloads.is_handle = true;
    return carrying;
  }

#ifdef __CUDACC__
  __device__ u32 partitions() const { return 1; }
  __device__ RowRange range(u32 /*partition*/) const { return {0, rows}; }
  __device__ u64 rows_before(u32 partition) const { return partition * rows; }
#endif
};

/// As PartitionedRows.
template <class T>
struct WidePartitions : WideRows<T> {
  static constexpr const char* kName = "partitions";
  LaunchableSpan<const RowRange> ranges;
  LaunchableSpan<const u64> offsets;

#ifdef __CUDACC__
  __device__ u32 partitions() const { return ranges.size(); }
  __device__ RowRange range(u32 partition) const { return ranges[partition]; }
  __device__ u64 rows_before(u32 partition) const { return offsets[partition]; }
#endif
};

template <class Source>
constexpr bool kIsWide = std::is_base_of_v<WideRows<typename Source::Key>, Source>;

/// What a row of `source` brings to a sum, given the second member of its pair.
template <class Source>
OPSWEEP_HOST_DEVICE auto summand(const Source& source, typename Source::Key payload) {
  if constexpr (kIsWide<Source>) {
    return source.payloads.first(payload);
  } else {
    return payload;
  }
}

/// One side's payloads, and the columns of the output that they go to.
struct OutputPayloads {
  Payloads source;
  std::byte* columns[kMaxPayloads]{};

  OPSWEEP_HOST_DEVICE void set(u32 column, u64 position, i64 value) const {
    if (source.value_bytes == 4) {
      reinterpret_cast<i32*>(columns[column])[position] = static_cast<i32>(value);
    } else {
      reinterpret_cast<i64*>(columns[column])[position] = value;
    }
  }
};

}  // namespace opsweep
