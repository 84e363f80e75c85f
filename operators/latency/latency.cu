#include "operators/latency/arguments.hpp"
#include "ptx/clock.cuh"
#include "ptx/threads.cuh"

namespace opsweep {
namespace {

/// A load that the compiler may neither drop nor move past a clock.
template <bool kUsesL1>
__device__ u64 load(u64 address) {
  u64 value = 0;
  if constexpr (kUsesL1) {  // NOLINT(bugprone-branch-clone): the check does not read assembly.
    asm volatile("ld.global.ca.u64 %0, [%1];" : "=l"(value) : "l"(address) : "memory");
  } else {
    asm volatile("ld.global.cg.u64 %0, [%1];" : "=l"(value) : "l"(address) : "memory");
  }
  return value;
}

__device__ u64 address_at(const ChainArguments& arguments, u64 step) {
  return reinterpret_cast<u64>(arguments.buffer.get() + arguments.chain.offset_at(step));
}

// Nodes hold whole addresses, so that no arithmetic stands between one load and the next.
template <bool kUsesL1>
__device__ void follow(u64 steps, u64& address, u64& address_sum) {
#pragma unroll 16
  for (u64 step = 0; step < steps; ++step) {
    address = load<kUsesL1>(address);
    address_sum += address;
  }
}

template <bool kUsesL1>
__device__ void chase(const ChainArguments& arguments) {
  const Chain& chain = arguments.chain;
  u64 address = address_at(arguments, 0);
  u64 address_sum = 0;
  follow<kUsesL1>(chain.steps - chain.clocked_steps(), address, address_sum);
  const u64 start_ns = now_ns();
  const u64 start_cycle = clock64();
  follow<kUsesL1>(chain.clocked_steps(), address, address_sum);
  const u64 cycles = clock64() - start_cycle;
  const u64 ns = now_ns() - start_ns;
  *arguments.report.get() = {address_sum - chain.steps * reinterpret_cast<u64>(arguments.buffer.get()),
                             cycles, ns};
}

}  // namespace

extern "C" __global__ void link_chain(const __grid_constant__ ChainArguments arguments) {
  for (u64 step = thread_in_grid(); step < arguments.chain.links(); step += threads_in_grid()) {
    *reinterpret_cast<u64*>(address_at(arguments, step)) = address_at(arguments, step + 1);
  }
}

extern "C" __global__ void __launch_bounds__(kChainBlock)
    read_lap(const __grid_constant__ ChainArguments arguments) {
  u64 seen = 0;
  for (u64 i = thread_in_grid(); i < arguments.lap_nodes; i += threads_in_grid()) {
    seen |= load<true>(address_at(arguments, arguments.chain.nodes - arguments.lap_nodes + i));
  }
  // Neither addresses nor poison are 1, but the assembler cannot know that and drop the loads.
  if (seen == 1) arguments.report->offset_sum = seen;
}

extern "C" __global__ void chase_from_l1(const __grid_constant__ ChainArguments arguments) {
  chase<true>(arguments);
}
extern "C" __global__ void chase_from_l2(const __grid_constant__ ChainArguments arguments) {
  chase<false>(arguments);
}

}  // namespace opsweep
