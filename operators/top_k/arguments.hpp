#pragma once

#include "operators/common/pairs.hpp"

namespace opsweep {

/// Keys, each with its row number as the payload.
template <class T>
using RankedRows = OutputColumns<T, i64>;

constexpr u32 kWindowBits = 11;
constexpr u32 kWindowBins = 1 << kWindowBits;

/// The keys from `low` to `low + span`, of which the `wanted` greatest are sought. Once it has no span, the
/// sought keys are all that exceed `low` and at most `wanted` that equal it.
template <class T>
struct KeyWindow {
  T low;
  Bits<T> span;
  u64 wanted;

  /// Turns a key's offset from `low` into its bin.
  [[nodiscard]] OPSWEEP_HOST_DEVICE u32 shift() const {
    u32 bits = 0;
    while (span >> bits >= kWindowBins) ++bits;
    return bits;
  }

  /// The window of the bin in which the sought keys end, which has `rows` keys and `above` above it.
  [[nodiscard]] OPSWEEP_HOST_DEVICE KeyWindow narrowed(u32 bin, u64 above, u64 rows) const {
    const Bits<T> offset = Bits<T>{bin} << shift();
    const Bits<T> width = (Bits<T>{1} << shift()) - 1;
    const Bits<T> left = above + rows == wanted ? 0 : span - offset;
    return {static_cast<T>(low + offset), width < left ? width : left, wanted - above};
  }
};

template <class T>
constexpr u32 kMaxWindows = ceil_div<u32>(8 * sizeof(T), kWindowBits);

/// A search for the greatest keys, which narrows its window with a histogram in each launch.
template <class T>
struct Search {
  struct Start {
    ColumnRows<T, i64> rows;  ///< Without payloads, a row's number is its position.
    KeyWindow<T> window;
    u64 written = 0;  ///< The rows that the output already has.
  };

  Start start;
  T bound;  ///< The `low` of the latest window.
  u64 taken_above;
  u64 taken_ties;
  KeyWindow<T> windows[kMaxWindows<T> + 1];
  u64 histograms[kMaxWindows<T>][kWindowBins];
};

/// Two bounds that the k-th greatest key is likely to lie between sort the rows into those that are sure to
/// be among the greatest, candidates, and the rest.
template <class T>
struct TopKState {
  Search<T> bounds[2];  ///< The lower first.
  Search<T> exact;
  // Atomics on one cache line would queue behind each other.
  alignas(128) u64 sure;
  alignas(128) u64 candidates;
  u64 ties[2];
};

constexpr u32 kSearchThreads = kWindowBins / 2;
constexpr u32 kSiftThreads = 128;
constexpr u32 kSiftBlocksPerMultiprocessor = 8;
template <class T>
constexpr u32 kTopKRowsPerThread = 4 * kRowsPerVector<T>;

template <class T>
struct BoundsArguments {
  LaunchableSpan<const T> keys;
  LaunchableSpan<T> sample;
  KeyWindow<T> windows[2];
  LaunchablePtr<TopKState<T>> state;
};

template <class T>
struct NarrowArguments {
  LaunchablePtr<TopKState<T>> state;
  bool is_exact;  ///< Otherwise odd and even blocks search for one bound each.
  u32 step;
};

template <class T>
struct SiftArguments {
  LaunchableSpan<const T> keys;
  u64 first_row;
  RankedRows<T> output;
  RankedRows<T> candidates;
  LaunchablePtr<TopKState<T>> state;
};

template <class T>
struct SettleArguments {
  RankedRows<T> candidates;
  /// It is searched instead if there is no room for candidates, or the bounds turn out wrong.
  typename Search<T>::Start whole_input;
  LaunchablePtr<TopKState<T>> state;
};

template <class T>
struct TakeArguments {
  LaunchablePtr<TopKState<T>> state;
  u32 step;
  RankedRows<T> output;
};

}  // namespace opsweep
