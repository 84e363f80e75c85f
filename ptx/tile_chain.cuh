// A single pass in which each tile learns the sum over all tiles before it.
//
// In the usual decoupled look-back a tile waits, holding its registers, until its predecessors are loaded.
// Here a block publishes a tile's sum, holds the tile back, and finishes it only after loading its next one.
// By then the sums it needs are nearly always there. It knows the sum up to its previous tile, so it adds
// just those in between, a word a thread.
//
// Tiles are handed out by ticket, and a block waits only for tiles older than all its own, so the grid
// need not be resident at once.
#pragma once

#include "ptx/threads.cuh"
#include "ptx/tile_chain.hpp"

namespace opsweep {

template <class Sum>
class TileSums {
  static constexpr u32 kWords = sizeof(Sum) / 4;
  static constexpr u64 kPresent = u64{1} << 32;

 public:
  __device__ explicit TileSums(const TileChain& chain) : words_(chain.tile_sums.get()) {}

  __device__ void publish(u32 tile, Sum sum) const {
    if (threadIdx.x >= kWords) return;
    words_[tile * kWords + threadIdx.x] = kPresent | static_cast<u32>(u64{sum} >> 32 * threadIdx.x);
  }

  /// Sets `share` to this thread's part of the sum over tiles [first, end), and says if it is complete.
  __device__ bool try_sum(u32 first, u32 end, Sum& share) const {
    constexpr u32 kLoadsInFlight = 2 * kWords;
    u64 present = kPresent;
    share = 0;
#pragma unroll 1
    for (u32 index = first * kWords + threadIdx.x; index < end * kWords;
         index += kLoadsInFlight * blockDim.x) {
#pragma unroll
      for (u32 i = 0; i < kLoadsInFlight; ++i) {
        const u32 mine = index + i * blockDim.x;
        const u64 word = mine < end * kWords ? u64{words_[mine]} : kPresent;
        present &= word;
        share += static_cast<u32>(word);
      }
    }
    share <<= 32 * (threadIdx.x % kWords);
    return present != 0;
  }

 private:
  volatile u64* words_;
};

/// Every thread of the block calls these members of `worker`, except `prefetch`:
///   prefetch(tile)
///   load(tile)               starts the loads
///   sum_warp()               returns the sum over the warp's rows
///   hold(before_warp)        puts the tile aside, given the sum over the block's earlier warps
///   finish(tile, before, sum)  writes the tile that was put aside; a barrier lies between this and `hold`
template <class Sum, class Worker>
__device__ void chain_tiles(const TileChain& chain, Worker& worker) {
  struct Exchange {
    Sum warp_sums[kWarpSize];
    Sum gap_sums[kWarpSize];
    u32 next_tile;
  };
  // Using two in turn saves a barrier.
  __shared__ Exchange exchanges[2];
  const TileSums<Sum> sums(chain);
  const auto take_ticket = [&] { return static_cast<u32>(atomic_add(chain.tickets.get(), 1)); };
  const auto of_my_warp = [&](const Sum* sums_by_warp) {
    return lane() < blockDim.x / kWarpSize ? sums_by_warp[lane()] : 0;
  };

  if (threadIdx.x == 0) exchanges[1].next_tile = take_ticket();
  __syncthreads();
  u32 tile = exchanges[1].next_tile;
  if (tile >= chain.tiles) return;
  u64 before = chain.carry[0];  // The sum over the tiles below `summed`.
  u32 summed = 0;
  u32 held = 0;
  Sum held_sum = 0;
  for (u32 round = 0;; ++round) {
    Exchange& exchange = exchanges[round % 2];
    const bool has_tile = tile < chain.tiles;
    const u32 ticket = threadIdx.x == 0 && has_tile ? take_ticket() : chain.tiles;
    if (has_tile) worker.load(tile);
    Sum gap = 0;
    const bool complete = sums.try_sum(summed, held, gap);
    if (threadIdx.x == 0) {
      exchange.next_tile = ticket;
      if (chain.prefetch) worker.prefetch(ticket);
    }
    gap = warp_sum(gap);
    const Sum mine = has_tile ? worker.sum_warp() : 0;
    if (lane() == 0) {
      exchange.warp_sums[warp_in_block()] = mine;
      exchange.gap_sums[warp_in_block()] = gap;
    }
    const bool must_wait = __syncthreads_or(!complete) != 0;

    const Sum up_to_lane = warp_inclusive_sum(of_my_warp(exchange.warp_sums));
    const Sum tile_sum = __shfl_sync(kWholeWarp, up_to_lane, kWarpSize - 1);
    if (has_tile) sums.publish(tile, tile_sum);
    if (must_wait) {
      __syncwarp();
      while (!sums.try_sum(summed, held, gap)) continue;
      gap = warp_sum(gap);
      if (lane() == 0) exchange.gap_sums[warp_in_block()] = gap;
      __syncthreads();
    }
    if (round != 0) {
      before += warp_sum(of_my_warp(exchange.gap_sums));
      summed = held;
      worker.finish(held, before, held_sum);
      if (held + 1 == chain.tiles && threadIdx.x == 0) chain.total[0] = before + held_sum;
    }
    if (!has_tile) return;
    worker.hold(__shfl_sync(kWholeWarp, up_to_lane, warp_in_block()) - mine);
    held = tile;
    held_sum = tile_sum;
    tile = exchange.next_tile;
  }
}

}  // namespace opsweep
