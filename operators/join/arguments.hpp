#pragma once

#include <utility>

#include "operators/join/kind.hpp"
#include "operators/join/payloads.hpp"
#include "operators/join/tables.hpp"

namespace opsweep {

/// A warp writes lists of up to so many rows itself.
constexpr u32 kMaxShortListRows = 64;
constexpr u32 kListPieceRows = 1024;
constexpr u32 kListThreads = 256;
/// The pieces of long lists take at most one of so many parts of the GPU memory that the output leaves.
constexpr u64 kListPiecesBudgetDivisor = 32;

/// Output rows that one probe row has with a stretch of a long list.
template <class T>
struct ListPiece {
  const T* build_payloads;
  u64 position;
  u64 rows;
  T key;
  T probe_payload;
};

/// Where results go. For `output: sum` the columns are empty. For `output: rows` only `totals.matches` is
/// used: it counts every row, those too for which the columns have no room.
template <class T>
struct JoinOutput {
  LaunchablePtr<Totals> totals;
  LaunchableSpan<T> keys;
  LaunchableSpan<T> build_payloads;
  LaunchableSpan<T> probe_payloads;
  /// A probe leaves its long lists here, for a kernel in which all warps share them.
  LaunchableSpan<ListPiece<T>> pieces;
  LaunchablePtr<u64> piece_count;
  LaunchableSpan<Missing> missing;  ///< It starts as zeros, which is right for pairs.
  JoinRule rule;
  JoinRound round{};
  bool keys_come_scrambled = false;

  /// For looking up build rows, whose payloads then take the place of the probe rows'.
  [[nodiscard]] JoinOutput for_build_rows() const {
    JoinOutput swapped = *this;
    std::swap(swapped.build_payloads, swapped.probe_payloads);
    swapped.rule = JoinRule::for_build_rows();
    swapped.round = {.hits = round.hits};
    return swapped;
  }
};

/// For wide rows. Where the kernels of a join have payloads, they then have handles.
template <class T>
struct WideOutput : JoinOutput<T> {
  OutputPayloads build;
  OutputPayloads probe;

  [[nodiscard]] WideOutput for_build_rows() const { return {JoinOutput<T>::for_build_rows(), probe, build}; }
};

template <class Source>
using OutputFor =
    std::conditional_t<kIsWide<Source>, WideOutput<typename Source::Key>, JoinOutput<typename Source::Key>>;

/// The threads of a block that builds or probes a table of repeated keys.
constexpr u32 kRepeatsBlock = 512;

template <class Table, class Source = ColumnRows<typename Table::Key>>
struct BuildArguments {
  Table table;
  Source rows;
  /// Unless it is null, it counts the distinct keys, and no further tile is begun once they exceed
  /// `max_keys`.
  LaunchablePtr<u64> keys{};
  u64 max_keys = 0;
};

/// Writing lists takes more steps for each tile, which more rows then share. Wide rows wait for one column
/// after another, so they need more loads in flight.
template <class Table, class Source = ColumnRows<typename Table::Key>>
constexpr u32 kProbeRowsPerThread =
    (kHoldsLists<Table> || kIsWide<Source> ? 32 : 16) / sizeof(Pair<typename Table::Key>);

template <class Table, class Source = ColumnRows<typename Table::Key>>
struct ProbeArguments {
  Table table;
  Source rows;
  OutputFor<Source> output;
};

constexpr u32 kMaxSharedJoinThreads = 1024;
template <class T>
constexpr u32 kSharedJoinRowsPerThread = 32 / sizeof(Pair<T>);

/// The size of a table in shared memory.
struct SharedTableShape {
  u32 partition_bits;
  u32 bucket_bits;      ///< Of a chained table.
  u32 capacity;         ///< Rows of a chained table, or slots of another.
  u32 hits_offset = 0;  ///< Where a full join has a byte for each of those.
  /// Where a chained table of wide rows has room for a copy of them. It is 0 if there is none.
  u32 copy_offset = 0;

  template <class T>
  [[nodiscard]] OPSWEEP_HOST_DEVICE u32 bucket_of(T scrambled_key) const {
    return top_word(hash_of_scrambled(scrambled_key)) << partition_bits >> (32 - bucket_bits);
  }
};

/// An open table takes no more rows once this share of its slots, in eighths, may be in use.
constexpr u32 kMaxEighthsFull = 6;

template <class Source>
struct SharedJoinArguments {
  Source build;
  Source probe;
  SharedTableShape table;
  OutputFor<Source> output;
  /// For a full join: for each build row, whether it has had a partner in any block.
  LaunchablePtr<u8> build_seen;
};

constexpr u32 kCrowdedThreads = 256;
/// A longer chain in shared memory makes its partition a crowded one.
constexpr u32 kMaxChainRows = 48;

struct CrowdedCounts {
  u64 partitions;
  u64 slots;
};

template <class Source>
struct FindCrowdedArguments {
  Source build;
  SharedTableShape table;  ///< With no buckets, only a partition's size counts.
  u64 max_rows;
  LaunchablePtr<RowRange>
      regions;  ///< Each partition's slots of the global table; none unless it is crowded.
  LaunchablePtr<RowRange> other_ranges;  ///< Each partition's rows; none if it is crowded.
  LaunchablePtr<CrowdedCounts> counts;
};

/// The slots that a crowded partition takes: its table, the extra slot, and one that keeps pairs aligned.
OPSWEEP_HOST_DEVICE constexpr u64 region_slots(u64 rows) { return table_size_above(rows * 3 / 2) + 2; }

template <class Table, class Source = PartitionedRows<typename Table::Key>>
struct CrowdedArguments {
  Table table;
  LaunchablePtr<const RowRange> regions;
  Source rows;
  OutputFor<Source> output;
};

}  // namespace opsweep
