// Merges two sorted sides. A warp bounds the build rows that its probe rows can meet, and searches there.
#include "operators/join/probe.cuh"

namespace opsweep {
namespace {

/// The build rows that one batch can meet, as a table.
template <class T>
class SortedWindow {
 public:
  static constexpr bool kOneMatch = false;
  using Match = T;
  using Cursor = u64;

  __device__ SortedWindow(const SortedBuild<T>& build, const RowBatch<T, kMergeRowsPerThread>& batch)
      : build_(build), window_{0, build.rows.rows} {
    // Lane 0 has the warp's least key, and lane 31 its greatest, unless the probe side ends first.
    constexpr u32 kLast = kMergeRowsPerThread - 1;
    u64 bound = window_.end;
    if (lane() == 0 && batch.has(0)) bound = search<false>(batch.rows[0].key);
    if (lane() == kWarpSize - 1 && batch.has(kLast)) bound = search<true>(batch.rows[kLast].key);
    window_ = {__shfl_sync(kWholeWarp, bound, 0), __shfl_sync(kWholeWarp, bound, kWarpSize - 1)};
  }

  __device__ Cursor start(T key) const { return search<false>(key); }

  __device__ bool next(T key, Cursor& cursor, Match& match) const {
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
  using Match = Totals;
  using SortedWindow<T>::SortedWindow;

  __device__ bool next(T key, u64& first, Match& match) const {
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
  for_each_batch_of_block<kMergeRowsPerThread>(arguments.probe, [&](const auto& batch) {
    probe_batch(Window<T>(arguments.build, batch), batch, sink);
  });
  sink.finish();
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are templates.
#define OPSWEEP_MERGE(name, Window, Sink)                                                      \
  extern "C" __global__ void name##_4(const __grid_constant__ MergeArguments<i32> arguments) { \
    merge<Window, Sink>(arguments);                                                            \
  }                                                                                            \
  extern "C" __global__ void name##_8(const __grid_constant__ MergeArguments<i64> arguments) { \
    merge<Window, Sink>(arguments);                                                            \
  }
// NOLINTEND(bugprone-macro-parentheses)

OPSWEEP_MERGE(sum, SortedWindow, SumSink)
OPSWEEP_MERGE(sum_folded, FoldedWindow, SumSink)
OPSWEEP_MERGE(rows, SortedWindow, RowSink)

}  // namespace opsweep
