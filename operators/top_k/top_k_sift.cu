// Reads the keys once. Those above both bounds go to the output, and those between them become candidates.
#include "operators/top_k/key_tiles.cuh"
#include "ptx/entry.cuh"

namespace opsweep {
namespace {

template <class T>
class Sieve {
 public:
  __device__ explicit Sieve(const SiftArguments<T>& arguments)
      : arguments_(arguments), bounds_{arguments.state->bounds[0].bound, arguments.state->bounds[1].bound} {}

  __device__ bool passes(T key) const { return key >= bounds_[0]; }

  /// The whole block calls it with rows that pass. Of those that equal a bound, any k will do, so no more
  /// become candidates.
  template <class Rows, class RowNumber>
  __device__ void take(Rows ties, const Values<T, Rows::kRows>& keys, RowNumber row_number) {
    TopKState<T>& state = arguments_.state[0];
    const Rows sure = where(ties, keys, [&](T key) { return key > bounds_[1]; });
    Rows candidates = where(ties, keys, [&](T key) { return key > bounds_[0] && key < bounds_[1]; });
    ties.live &= ~(sure.live | candidates.live);
    if (any_in_block(ties)) {
#pragma unroll
      for (u32 side = 0; side < 2; ++side) {
        const Rows equal = where(ties, keys, [&](T key) { return key == bounds_[side]; });
        ties.live &= ~equal.live;
        for_first_ties(equal, &state.ties[side], ties_seen_[side], arguments_.output.keys.size(),
                       [&](u64 /*number*/, u32 i) { candidates.live |= 1U << i; });
      }
    }
    const auto append_to = [&](const RankedRows<T>& target, u64* count, const Rows& rows) {
      if (!any_in_block(rows)) return;
      append(rows, count, target.keys.size(),
             [&](u64 position, u32 i) { target.set(position, {keys[i], row_number(i)}); });
    };
    append_to(arguments_.output, &state.sure, sure);
    append_to(arguments_.candidates, &state.candidates, candidates);
  }

 private:
  const SiftArguments<T>& arguments_;
  T bounds_[2];
  u64 ties_seen_[2]{};
};

/// Where few rows pass, they wait in shared memory, so that many share the block's wait for room in the
/// output.
template <class T>
__device__ void sift(const SiftArguments<T>& arguments) {
  using Waiting = Tile<4>;
  constexpr u32 kMaxWaiting = Waiting::kRows * kSiftThreads;
  __shared__ T waiting_keys[kMaxWaiting];
  __shared__ i64 waiting_rows[kMaxWaiting];
  u32 waiting = 0;
  Sieve<T> sieve(arguments);
  const auto take_waiting = [&] {
    __syncthreads();
    const Waiting tile = Waiting::clipped(0, {0, waiting});
    sieve.take(tile, load(tile, waiting_keys), [&](u32 i) { return waiting_rows[tile.row(i)]; });
    waiting = 0;
    __syncthreads();
  };
  for_each_key_tile<T>({arguments.keys.data(), {}, arguments.keys.size()}, blockIdx.x, gridDim.x,
                       [&](KeyTile<T> tile, const auto& keys) {
                         tile = where(tile, keys, [&](T key) { return sieve.passes(key); });
                         if (!any_in_block(tile)) return;
                         const auto row_number = [&](u32 i) {
                           return static_cast<i64>(arguments.first_row + tile.row(i));
                         };
                         const BlockSums<u32> passed = block_sums(tile.live_rows());
                         if (passed.total > kMaxWaiting / 2) return sieve.take(tile, keys, row_number);
                         u32 place = waiting + passed.before;
                         tile.for_each_live([&](u32 i) {
                           waiting_keys[place] = keys[i];
                           waiting_rows[place++] = row_number(i);
                         });
                         waiting += passed.total;
                         if (waiting > kMaxWaiting / 2) take_waiting();
                       });
  take_waiting();
}

}  // namespace

#define OPSWEEP_BOUNDS __launch_bounds__(kSiftThreads, kSiftBlocksPerMultiprocessor)
OPSWEEP_ENTRIES(sift, OPSWEEP_BOUNDS, SiftArguments<T>, sift)

}  // namespace opsweep
