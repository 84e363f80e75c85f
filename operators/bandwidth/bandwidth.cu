#include "operators/bandwidth/arguments.hpp"
#include "ptx/threads.cuh"

namespace opsweep {
namespace {

template <u32 kBytes>
using Bits = std::conditional_t<kBytes == 4, unsigned, std::conditional_t<kBytes == 8, uint2, uint4>>;

/// Accesses items and keeps what proves it: the sum of the words read, or the number of swaps.
template <Touch kTouch, u32 kBytes, bool kStreams>
struct Toucher {
  using Word = typename Item<kBytes>::Word;

  __device__ void operator()(u64 index) {
    Bits<kBytes>* address = reinterpret_cast<Bits<kBytes>*>(arguments.buffer.get()) + index;
    [[maybe_unused]] constexpr u32 kWords = Item<kBytes>::kWords;
    [[maybe_unused]] Item<kBytes> item;
    if constexpr (kTouch == Touch::read) {
      const Bits<kBytes> bits = kStreams ? __ldcs(address) : __ldcg(address);
      memcpy(&item, &bits, kBytes);
      for (const Word word : item.words) proof += word;
    } else if constexpr (kTouch == Touch::write) {
      for (u32 i = 0; i < kWords; ++i) item.words[i] = mark_for<Word>(index * kWords + i);
      Bits<kBytes> bits;
      memcpy(&bits, &item, kBytes);
      *address = bits;
    } else {
      using Atomic = std::conditional_t<kBytes == 4, unsigned, unsigned long long>;
      for (u32 i = 0; i < kWords; ++i) {
        Atomic* word = reinterpret_cast<Atomic*>(address) + i;
        if (kTouch == Touch::add) atomicAdd(word, Atomic{1});
        if (kTouch == Touch::cas)
          proof += atomicCAS(word, Atomic{0}, Atomic{mark_for<Word>(index * kWords + i)}) == 0;
      }
    }
  }

  __device__ void report() const {
    if constexpr (kTouch == Touch::read || kTouch == Touch::cas) {
      const u64 total = block_sums(proof).total;
      if (threadIdx.x == 0)
        atomic_add(kTouch == Touch::read ? &arguments.totals->sum : &arguments.totals->matches, total);
    }
  }

  const BandwidthArguments& arguments;
  u64 proof = 0;
};

template <Touch kTouch, u32 kBytes>
__device__ void touch_in_stretches(const BandwidthArguments& arguments) {
  Toucher<kTouch, kBytes, true> touch{arguments};
  const u64 step = threads_in_grid() / kWarpSize * arguments.warp_items;
  for (u64 first = arguments.first_item + thread_in_grid() / kWarpSize * arguments.warp_items;
       first < arguments.end_item; first += step) {
    const auto items = static_cast<u32>(min(u64{arguments.warp_items}, arguments.end_item - first));
#pragma unroll 4
    for (u32 i = lane(); i < items; i += kWarpSize) touch(first + i);
  }
  touch.report();
}

template <Touch kTouch, u32 kBytes>
__device__ void touch_in_order(const BandwidthArguments& arguments) {
  constexpr u32 kTileItems = kBandwidthTileBytes / kBytes;
  Toucher<kTouch, kBytes, true> touch{arguments};
  const u64 full_tiles = (arguments.end_item - arguments.first_item) / kTileItems;
  for (u64 tile = blockIdx.x; tile < full_tiles; tile += gridDim.x) {
    const u64 mine = arguments.first_item + tile * kTileItems + threadIdx.x;
#pragma unroll
    for (u32 i = 0; i < kTileItems; i += kBandwidthBlock) touch(mine + i);
  }
  for (u64 i = arguments.first_item + full_tiles * kTileItems + thread_in_grid(); i < arguments.end_item;
       i += threads_in_grid()) {
    touch(i);
  }
  touch.report();
}

// The threads that share an access are lanes of one warp, so that it is one request. Spare lanes idle.
template <Touch kTouch, u32 kBytes>
__device__ void touch_at_random(const BandwidthArguments& arguments) {
  const RandomAccesses& random = arguments.random;
  Toucher<kTouch, kBytes, false> touch{arguments};
  const u32 groups_per_warp = kWarpSize / random.items_each;
  const u32 group = lane() / random.items_each;
  const u32 member = lane() % random.items_each;
  const u64 groups = threads_in_grid() / kWarpSize * groups_per_warp;
  if (group < groups_per_warp) {
#pragma unroll 4
    for (u64 access = thread_in_grid() / kWarpSize * groups_per_warp + group; access < random.count;
         access += groups) {
      touch(random.first_item(access) + member);
    }
  }
  touch.report();
}

}  // namespace

#define OPSWEEP_BANDWIDTH_KERNELS(touch, bytes)                                            \
  extern "C" __global__ void __launch_bounds__(kBandwidthBlock)                            \
      sequential_##touch##_##bytes(const __grid_constant__ BandwidthArguments arguments) { \
    touch_in_order<Touch::touch, bytes>(arguments);                                        \
  }                                                                                        \
  extern "C" __global__ void __launch_bounds__(kBandwidthBlock)                            \
      stretches_##touch##_##bytes(const __grid_constant__ BandwidthArguments arguments) {  \
    touch_in_stretches<Touch::touch, bytes>(arguments);                                    \
  }                                                                                        \
  extern "C" __global__ void __launch_bounds__(kBandwidthBlock)                            \
      random_##touch##_##bytes(const __grid_constant__ BandwidthArguments arguments) {     \
    touch_at_random<Touch::touch, bytes>(arguments);                                       \
  }
#define OPSWEEP_BANDWIDTH_WIDTHS(touch) \
  OPSWEEP_BANDWIDTH_KERNELS(touch, 4) OPSWEEP_BANDWIDTH_KERNELS(touch, 8) OPSWEEP_BANDWIDTH_KERNELS(touch, 16)

OPSWEEP_BANDWIDTH_WIDTHS(read)
OPSWEEP_BANDWIDTH_WIDTHS(write)
OPSWEEP_BANDWIDTH_WIDTHS(cas)
OPSWEEP_BANDWIDTH_WIDTHS(add)

}  // namespace opsweep
