#pragma once

#include "operators/common/pairs.hpp"
#include "operators/common/sampling.hpp"

namespace opsweep {

constexpr u32 kHistogramBlock = 1024;

constexpr u32 kSampleLineBytes = 128;
constexpr u32 kMaxSampleStride = 64;

template <class T>
struct HistogramArguments {
  LaunchableSpan<const T> keys;
  Radix<T> radix;
  u32 sample_stride;  ///< Counts one cache line of keys in this many.
  u32 shared_bins;    ///< With more partitions than this, several blocks read each key.
  LaunchablePtr<u64> histogram;
};

/// Where one pass writes. Partition p owns [bounds[p], bounds[p + 1]). Runs of rows grow upward from
/// `front`, and the odd rows that write-combining is left with grow downward from `back`. The two start
/// at one aligned position; in a dense layout they wrap around the partition's ends to fill it.
struct Cursors {
  LaunchablePtr<u64> bounds;
  LaunchablePtr<u64> front;
  LaunchablePtr<u64> back;
};

constexpr u32 kLayoutBlock = 1024;

struct LayoutArguments {
  LaunchablePtr<const u64> histogram;
  u32 bins_per_partition;
  u32 partitions;
  u32 run_alignment;  ///< In rows.
  u32 blocks;         ///< Of the scatter.
  /// For a second pass: the rows before each partition of the first.
  LaunchableSpan<const u64> parent_offsets;
  u64 rows;
  u64 capacity;  ///< Of the output, in rows.
  Cursors estimated;
  Cursors dense;
  LaunchablePtr<u32> overflowed;
  LaunchablePtr<RowRange> ranges;
  LaunchablePtr<u64> offsets;
};

enum class ScatterMethod : u8 {
  direct,           ///< Each thread writes its own rows.
  reorder,          ///< A tile is ordered in shared memory, and written in runs.
  write_combining,  ///< Also holds rows back until they fill a sector.
};

constexpr u32 kMaxScatterThreads = 512;
constexpr u32 kMaxPartitionsPerThread = 4;
template <class Row>
constexpr u32 kScatterRowsPerThread = 128 / sizeof(Row);
/// GPU memory is written in sectors of 32 bytes, and a part of one costs more than the whole.
template <class Row>
constexpr u32 kRowsPerSector = 32 / sizeof(Row);

/// Where a scatter's arrays lie in shared memory. The counters have a spare entry for rows past the end.
template <class Row>
struct ScatterSharedLayout {
  OPSWEEP_HOST_DEVICE ScatterSharedLayout(ScatterMethod method, u32 fanout, u32 threads) {
    const bool combining = method == ScatterMethod::write_combining;
    const u32 held_rows = combining ? fanout * (kRowsPerSector<Row> - 1) : 0;
    // A run is padded by the rows held from earlier tiles, and up to the next sector.
    const u32 tile_rows =
        method == ScatterMethod::direct ? 0 : threads * kScatterRowsPerThread<Row> + 2 * held_rows;
    held = tile_rows * sizeof(Row);
    targets = held + held_rows * sizeof(Row);
    counts = targets + (combining ? 0 : fanout * sizeof(u64));
    positions = counts + (fanout + 1) * sizeof(u32);
    bytes = positions + (fanout + 1) * sizeof(u32);
  }

  u32 held;
  u32 targets;
  u32 counts;
  u32 positions;
  u32 bytes;
};

template <class Source>
struct ScatterArguments {
  Source source;
  Radix<typename Source::Key> radix;  ///< Of this pass and those before it.
  u32 fanout;                         ///< Of this pass.
  bool prefetch;                      ///< Has the next tile wait in L2.
  Cursors cursors;
  LaunchablePtr<typename Source::Row> output;
  LaunchablePtr<const u32> only_if;  ///< Null to run in any case.
};

}  // namespace opsweep
