// Merges two sorted sides. One kernel bounds the build rows that each tile of probe rows can meet, and the
// next searches there.

#include "operators/join/sinks.cuh"
#include "operators/join/sort_merge/arguments.hpp"
#include "ptx/entry.cuh"

namespace opsweep {
namespace {

/// Searches give the first row at a key or, with `kPast`, the first past it.
template <class T, class Index>
struct SortedRows {
  const T* keys;
  const T* payloads;
  Index size;

  template <bool kPast>
  __device__ Index bisect(T key, Index first, Index count) const {
    for (; count > 1; count -= count / 2)
      first += is_before<kPast>(first + count / 2 - 1, key) ? count / 2 : 0;
    return first + (count == 1 && is_before<kPast>(first, key) ? 1 : 0);
  }

  /// For a row that is likely to be at `first`, or soon after.
  template <bool kPast>
  __device__ Index gallop(T key, Index first) const {
    Index step = 1;
    for (; first + step <= size && is_before<kPast>(first + step - 1, key); step *= 2) first += step;
    return bisect<kPast>(key, first, min(step - 1, size - first));
  }

 private:
  template <bool kPast>
  __device__ bool is_before(Index row, T key) const {
    return kPast ? keys[row] <= key : keys[row] < key;
  }
};

template <class T>
__device__ void bound_windows(const MergeArguments<T>& arguments) {
  const ColumnRows<T>& probe = arguments.probe;
  const u64 tile = thread_in_grid() / 2;
  const u64 first = tile * kMergeTileRows<T>;
  if (first >= probe.rows) return;
  const SortedRows<T, u64> build{arguments.build.keys.get(), nullptr, arguments.build.rows};
  // Both bounds are searches of the same kind, so that a warp's threads keep in step.
  const bool is_end = thread_in_grid() % 2 != 0;
  const T key = probe.keys[is_end ? min(first + kMergeTileRows<T>, probe.rows) - 1 : first];
  const u64 row = build.template bisect<false>(key, 0, build.size);
  if (is_end) {
    arguments.windows[tile].end = build.template gallop<true>(key, row);
  } else {
    arguments.windows[tile].begin = row;
  }
}

/// Gives the live rows their partners in a window that starts at build row `start`, and drops those with
/// none.
template <class Partner, class T, class Index, class Probes>
__device__ Values<Partner, Probes::kRows> find_partners(Probes& probes, const SortedRows<T, Index>& window,
                                                        u64 start, const MergeArguments<T>& arguments) {
  Values<Partner, Probes::kRows> partners{};
  Index row = 0;
#pragma unroll
  for (u32 i = 0; i < Probes::kRows; ++i) {
    const T key = probes.keys[i];
    row = i % Probes::kRun == 0 ? window.template bisect<false>(key, 0, window.size)
                                : window.template gallop<false>(key, row);
    if (row == window.size || window.keys[row] != key) {
      probes.drop(i);
    } else if constexpr (std::is_same_v<Partner, T>) {
      partners.set(i, window.payloads[row]);
    } else {
      const u64 rows = window.template gallop<true>(key, row + 1) - row;
      const u64 first = start + row;
      if constexpr (std::is_same_v<Partner, Totals>) {
        const u64* sums = arguments.running_sums.get();
        partners.set(i, {rows, sums[first + rows - 1] - (first == 0 ? 0 : sums[first - 1])});
      } else {
        partners.set(i, {window.payloads[row], rows, &arguments.build.payloads[first] + 1});
      }
    }
  }
  return partners;
}

template <class Partner, template <class> class Sink, class T>
__device__ void merge(const MergeArguments<T>& arguments) {
  using Probes = VectorPairTile<ColumnRows<T>, kMergeRowsPerThread<T>>;
  // Sides of equal length give windows of about a tile. A longer window is searched where it lies.
  constexpr u32 kMaxStagedRows = kMergeTileRows<T> * 5 / 4;
  __shared__ T keys[kMaxStagedRows];
  __shared__ T payloads[kMaxStagedRows];
  const u64 tiles = ceil_div<u64>(arguments.probe.rows, kMergeTileRows<T>);
  Sink<T> sink(arguments.output);
  RowRange next = arguments.windows[blockIdx.x];
  for (u64 tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
    const RowRange window = next;
    if (tile + gridDim.x < tiles) next = arguments.windows[tile + gridDim.x];
    if (window.size() == 0 && Sink<T>::kIsInner) continue;
    Probes probes;
    probes.load_at(arguments.probe, tile * kMergeTileRows<T>, arguments.probe.range(0));
    const T* build_keys = &arguments.build.keys[window.begin];
    const T* build_payloads = &arguments.build.payloads[window.begin];
    Probes matched = probes;
    Values<Partner, Probes::kRows> partners;
    if (window.size() <= kMaxStagedRows) {
      const auto rows = static_cast<u32>(window.size());
      __syncthreads();
      for (u32 i = threadIdx.x; i < rows; i += kMergeThreads) {
        copy_to_shared(&keys[i], &build_keys[i]);
        if constexpr (!std::is_same_v<Partner, Totals>) copy_to_shared(&payloads[i], &build_payloads[i]);
      }
      wait_for_copies_to_shared();
      __syncthreads();
      partners =
          find_partners<Partner>(matched, SortedRows<T, u32>{keys, payloads, rows}, window.begin, arguments);
    } else {
      partners = find_partners<Partner>(
          matched, SortedRows<T, u64>{build_keys, build_payloads, window.size()}, window.begin, arguments);
    }
    sink.take(probes, matched.live, partners);
  }
  sink.finish();
}

}  // namespace

#define OPSWEEP_BOUNDS __launch_bounds__(kMergeThreads)
OPSWEEP_ENTRIES(bound_windows, OPSWEEP_BOUNDS, MergeArguments<T>, bound_windows)

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are types.
#define OPSWEEP_MERGE(name, Partner, Sink) \
  OPSWEEP_ENTRIES(name, OPSWEEP_BOUNDS, MergeArguments<T>, merge<Partner, Sink>)
OPSWEEP_FOR_ALL_KINDS(OPSWEEP_MERGE, sum_unique, T, SumSink)
OPSWEEP_FOR_ALL_KINDS(OPSWEEP_MERGE, sum_folded, Totals, SumSink)
OPSWEEP_FOR_ALL_KINDS(OPSWEEP_MERGE, rows_unique, T, RowSink)
OPSWEEP_FOR_ALL_KINDS(OPSWEEP_MERGE, rows_lists, List<T>, RowSink)

}  // namespace opsweep
