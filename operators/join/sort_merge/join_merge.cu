// Merges two sorted sides. A warp bounds the build rows that its probe rows can meet, and searches there.

#include "operators/join/sinks.cuh"
#include "ptx/entry.cuh"

namespace opsweep {
namespace {

/// The build rows that one tile can meet, as a table.
template <class T>
class SortedWindow {
 public:
  static constexpr bool kOneMatch = false;
  using Value = T;
  using Cursor = u64;

  __device__ SortedWindow(const SortedBuild<T>& build, const PairTile<T, kMergeRowsPerThread>& tile)
      : build_(build), window_{0, build.rows.rows} {
    // Lane 0 has the warp's smallest key, and lane 31 its largest, unless the probe side ends first.
    constexpr u32 kLast = kMergeRowsPerThread - 1;
    u64 bound = window_.end;
    if (lane() == 0 && tile.is_live(0)) bound = search<false>(tile.keys[0]);
    if (lane() == kWarpSize - 1 && tile.is_live(kLast)) bound = search<true>(tile.keys[kLast]);
    window_ = {__shfl_sync(kWholeWarp, bound, 0), __shfl_sync(kWholeWarp, bound, kWarpSize - 1)};
  }

  __device__ Cursor start(T key) const { return search<false>(key); }

  __device__ bool next(T key, Cursor& cursor, Value& match) const {
    if (cursor >= window_.end || build_.rows.keys[cursor] != key) return false;
    match = build_.rows.payloads[cursor++];
    return true;
  }

 protected:
  /// The first row at the key or, with `kPast`, the first past it.
  template <bool kPast>
  __device__ u64 search(T key) const {
    RowRange candidates = window_;
    while (candidates.size() != 0) {
      const u64 middle = candidates.begin + candidates.size() / 2;
      const auto found = static_cast<Bits<T>>(build_.rows.keys[middle]);
      const bool before = kPast ? found <= static_cast<Bits<T>>(key) : found < static_cast<Bits<T>>(key);
      candidates = before ? RowRange{middle + 1, candidates.end} : RowRange{candidates.begin, middle};
    }
    return candidates.begin;
  }

  const SortedBuild<T>& build_;
  RowRange window_;
};

/// Sums over a key's duplicates as a difference of running sums.
template <class T>
class FoldedWindow : public SortedWindow<T> {
 public:
  static constexpr bool kOneMatch = true;
  using Value = Totals;
  using SortedWindow<T>::SortedWindow;

  __device__ bool next(T key, u64& first, Value& match) const {
    const u64 end = this->template search<true>(key);
    match = {end - first, sum_before(end) - sum_before(first)};
    return end != first;
  }

 private:
  __device__ u64 sum_before(u64 row) const { return row == 0 ? 0 : this->build_.running_sums[row - 1]; }
};

template <template <class> class Window, template <class> class Sink, class T>
__device__ void merge(const MergeArguments<T>& arguments) {
  Sink<T> sink(arguments.output);
  for_each_pair_tile<PairTile<T, kMergeRowsPerThread>>(
      arguments.probe, arguments.probe.range(0),
      [&](const auto& tile) { sink.join(tile, Window<T>(arguments.build, tile)); });
  sink.finish();
}

}  // namespace

OPSWEEP_ENTRIES(sum, , MergeArguments<T>, merge<SortedWindow, SumSink>)
OPSWEEP_ENTRIES(sum_folded, , MergeArguments<T>, merge<FoldedWindow, SumSink>)
OPSWEEP_ENTRIES(rows, , MergeArguments<T>, merge<SortedWindow, RowSink>)

}  // namespace opsweep
