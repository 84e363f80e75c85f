#include "harness/measure/arguments.hpp"
#include "ptx/threads.cuh"

namespace opsweep {

// A bijection of the word, so that no change of a single word goes unseen.
__device__ inline u64 mixed(u64 word, u64 position) {
  word += (position + 1) * 0x9e3779b97f4a7c15;
  word = (word ^ word >> 32) * 0xd6e8feb86659fd93;
  word = (word ^ word >> 32) * 0xd6e8feb86659fd93;
  return word ^ word >> 32;
}

extern "C" __global__ void generate(const __grid_constant__ GenerateArguments arguments) {
  const Generator& generator = arguments.generator;
  for (u64 row = thread_in_grid(); row < generator.rows(); row += threads_in_grid()) {
    store_value(arguments.column.get(), generator.value_bytes(), row, generator(row));
  }
}

extern "C" __global__ void fingerprint(FingerprintArguments arguments) {
  const u64 words = arguments.bytes.size() / sizeof(u64);
  u64 sum = 0;
  for (u64 i = thread_in_grid(); i < words; i += threads_in_grid())
    sum += mixed(reinterpret_cast<const u64*>(arguments.bytes.get())[i], i);
  if (const u64 i = words * sizeof(u64) + thread_in_grid(); i < arguments.bytes.size())
    sum += mixed(arguments.bytes[i], i);
  sum = warp_sum(sum);
  if (lane() == 0) atomicAdd(reinterpret_cast<unsigned long long*>(arguments.sum.get()), sum);
}

}  // namespace opsweep
