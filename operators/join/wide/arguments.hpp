#pragma once

#include "operators/common/partitioner/arguments.hpp"
#include "operators/join/payloads.hpp"
#include "ptx/aggregates.hpp"
#include "ptx/hash_table.hpp"

namespace opsweep {

/// How a key and its payloads lie side by side. Each is aligned to its size.
struct RowFormat {
  u32 key_bytes = 0;
  u32 payload_bytes = 0;
  u32 payloads = 0;
  /// Whether the one payload is the row's handle, by which the real ones are gathered later.
  bool holds_handles = false;

  static RowFormat of_handles(u32 key_bytes) { return {key_bytes, key_bytes, 1, true}; }

  [[nodiscard]] OPSWEEP_HOST_DEVICE u32 alignment() const {
    return payloads != 0 && payload_bytes > key_bytes ? payload_bytes : key_bytes;
  }
  [[nodiscard]] OPSWEEP_HOST_DEVICE u32 offset_of(u32 payload) const {
    return alignment() + payload * payload_bytes;
  }
  [[nodiscard]] OPSWEEP_HOST_DEVICE u32 bytes() const { return round_up(offset_of(payloads), alignment()); }

  /// `input` is where any payloads lie that the rows do not hold.
  template <class T>
  [[nodiscard]] WideRows<T> rows_at(const std::byte* first, u64 rows, const Payloads& input = {}) const {
    if (holds_handles) return {first, first + offset_of(0), bytes(), 0, rows, input};
    WideRows<T> held{
        .keys = first, .stride = bytes(), .rows = rows, .payloads = {payloads, payload_bytes, bytes()}};
    for (u32 i = 0; i < payloads; ++i) held.payloads.columns[i] = first + offset_of(i);
    return held.carrying_payload();
  }
};

/// A thread looks after one partition, so a pass makes at most so many.
constexpr u32 kWideScatterThreads = 512;

/// Where a scatter's arrays lie in shared memory, which starts with a target for each partition.
struct WideScatterLayout {
  static constexpr u32 kBytesPerPartition = sizeof(u64) + sizeof(u32);
  /// Besides the row itself.
  static constexpr u32 kBytesPerRow = sizeof(u32);

  OPSWEEP_HOST_DEVICE WideScatterLayout(u32 fanout, u32 tile_rows, u32 row_bytes)
      : rows(fanout * sizeof(u64)),
        order(rows + tile_rows * row_bytes),
        counts(order + tile_rows * kBytesPerRow) {}

  u32 rows;
  u32 order;
  u32 counts;
};

/// The source of a first pass is columns, and that of a second has the format already.
template <class Source>
struct WideScatterArguments {
  Source source;
  RowFormat format;
  Radix<typename Source::Key> radix;  ///< Of this pass and those before it.
  u32 fanout;                         ///< Of this pass.
  u32 tile_rows;
  Cursors cursors;
  LaunchablePtr<u32> output;
  LaunchablePtr<const u32> only_if;  ///< Null to run in any case.
};

constexpr u32 kPackThreads = 256;

struct PackArguments {
  Payloads columns;
  u64 rows;
  LaunchablePtr<std::byte> packed;  ///< Gets each row's payloads side by side.
};

constexpr u32 kSampledProbes = 1024;
constexpr u32 kPairCountThreads = 512;

template <class T>
struct MatchSampleArguments {
  HashTable<T, u64> sample;  ///< How often the sample has each key.
  LaunchableSpan<const T> keys;
  LaunchablePtr<Totals> pairs;  ///< Its sum counts those of a build row and a sampled probe row.
};

}  // namespace opsweep
