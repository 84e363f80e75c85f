// Searches for the greatest keys: in a sample, for the bounds to sift by, and then among the candidates.
#include "operators/common/sampling.hpp"
#include "operators/top_k/key_tiles.cuh"
#include "ptx/entry.cuh"

namespace opsweep {
namespace {

/// The whole block calls it.
template <class T>
__device__ void begin(Search<T>& search, const typename Search<T>::Start& start) {
  for (u32 i = threadIdx.x; i < kMaxWindows<T> * kWindowBins; i += blockDim.x)
    search.histograms[i / kWindowBins][i % kWindowBins] = 0;
  if (threadIdx.x != 0) return;
  search.start = start;
  search.bound = start.window.low;
  search.taken_above = start.written;
  search.taken_ties = 0;
}

/// Every block works the window out for itself, from the histogram of the launch before.
template <class T>
__device__ KeyWindow<T> window_at(const Search<T>& search, u32 step) {
  if (step == 0) return search.start.window;
  const KeyWindow<T> wider = search.windows[step - 1];
  const u32 bin = kWindowBins - 1 - 2 * threadIdx.x;
  const u64 upper = search.histograms[step - 1][bin];
  const u64 lower = search.histograms[step - 1][bin - 1];
  if (wider.span == 0) return wider;
  __shared__ KeyWindow<T> found;
  const u64 above = block_sums(upper + lower).before;
  if (above < wider.wanted && wider.wanted <= above + upper + lower)
    found = wider.wanted <= above + upper ? wider.narrowed(bin, above, upper)
                                          : wider.narrowed(bin - 1, above + upper, lower);
  __syncthreads();
  return found;
}

template <class T>
__device__ void sample(const BoundsArguments<T>& arguments) {
  TopKState<T>& state = arguments.state[0];
  if (const u64 i = thread_in_grid(); i < arguments.sample.size()) {
    const u64 stride = arguments.keys.size() / arguments.sample.size();
    arguments.sample[i] = arguments.keys[stratified_row(i, stride)];
  }
  if (blockIdx.x >= 2) return;
  begin<T>(state.bounds[blockIdx.x],
           {{arguments.sample.data(), {}, arguments.sample.size()}, arguments.windows[blockIdx.x]});
  if (thread_in_grid() == 0) state.sure = state.candidates = state.ties[0] = state.ties[1] = 0;
}

template <class T>
__device__ void narrow(const NarrowArguments<T>& arguments) {
  const u32 searches = arguments.is_exact ? 1 : 2;
  Search<T>& search = arguments.is_exact ? arguments.state->exact : arguments.state->bounds[blockIdx.x % 2];
  const u32 block = blockIdx.x / searches;
  const ColumnRows<T, i64> rows = search.start.rows;
  if (block != 0 && u64{block} * KeyTile<T>::block_rows() >= rows.rows) return;
  const KeyWindow<T> window = window_at(search, arguments.step);
  if (block == 0 && threadIdx.x == 0) {
    search.windows[arguments.step] = window;
    search.bound = window.low;
  }
  if (window.span == 0) return;

  __shared__ u32 bins[kWindowBins];
  for (u32 bin = threadIdx.x; bin < kWindowBins; bin += blockDim.x) bins[bin] = 0;
  __syncthreads();
  const u32 shift = window.shift();
  for_each_key_tile(rows, block, gridDim.x / searches, [&](const KeyTile<T>& tile, const auto& keys) {
    tile.for_each_live([&](u32 i) {
      if (const Bits<T> offset = offset_from(window.low, keys[i]); offset <= window.span)
        atomicAdd(&bins[offset >> shift], 1);
    });
  });
  __syncthreads();
  for (u32 bin = threadIdx.x; bin < kWindowBins; bin += blockDim.x) {
    if (bins[bin] != 0) atomic_add(&search.histograms[arguments.step][bin], bins[bin]);
  }
}

template <class T>
__device__ void settle(const SettleArguments<T>& arguments) {
  TopKState<T>& state = arguments.state[0];
  const RankedRows<T>& candidates = arguments.candidates;
  const u64 k = arguments.whole_input.window.wanted;
  if (candidates.keys.empty() || state.candidates > candidates.keys.size() || state.sure >= k ||
      state.sure + state.candidates < k)
    return begin(state.exact, arguments.whole_input);
  const T low = state.bounds[0].bound;
  begin<T>(state.exact, {{candidates.keys.data(), candidates.payloads.data(), state.candidates},
                         {low, offset_from(low, state.bounds[1].bound), k - state.sure},
                         state.sure});
}

/// Greater keys fill the output from the front, and ties from the back.
template <class T>
__device__ void take(const TakeArguments<T>& arguments) {
  TopKState<T>& state = arguments.state[0];
  Search<T>& search = state.exact;
  const ColumnRows<T, i64> rows = search.start.rows;
  if (u64{blockIdx.x} * KeyTile<T>::block_rows() >= rows.rows) return;
  const KeyWindow<T> window = window_at(search, arguments.step);
  const u64 k = arguments.output.keys.size();
  u64 ties_seen = 0;
  if (thread_in_grid() == 0) {
    // Further chunks add their candidates to these rows.
    state.bounds[0].bound = window.low;
    state.candidates = k;
  }
  for_each_key_tile(rows, blockIdx.x, gridDim.x, [&](const KeyTile<T>& tile, const auto& keys) {
    const auto write = [&](u64 position, u32 i) {
      arguments.output.set(position, {keys[i], rows.payloads.is_null() ? static_cast<i64>(tile.row(i))
                                                                       : rows.payloads[tile.row(i)]});
    };
    append(where(tile, keys, [&](T key) { return key > window.low; }), &search.taken_above, k, write);
    for_first_ties(where(tile, keys, [&](T key) { return key == window.low; }), &search.taken_ties, ties_seen,
                   window.wanted, [&](u64 number, u32 i) { write(k - 1 - number, i); });
  });
}

}  // namespace

#define OPSWEEP_BOUNDS __launch_bounds__(kSearchThreads)
OPSWEEP_ENTRIES(sample, OPSWEEP_BOUNDS, BoundsArguments<T>, sample)
OPSWEEP_ENTRIES(narrow, OPSWEEP_BOUNDS, NarrowArguments<T>, narrow)
OPSWEEP_ENTRIES(settle, OPSWEEP_BOUNDS, SettleArguments<T>, settle)
OPSWEEP_ENTRIES(take, OPSWEEP_BOUNDS, TakeArguments<T>, take)

}  // namespace opsweep
