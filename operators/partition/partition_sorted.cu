// What a radix sort needs around it to act as a partitioner.
#include "operators/partition/arguments.hpp"
#include "ptx/entry.cuh"
#include "ptx/threads.cuh"

namespace opsweep {
namespace {

template <class T>
__device__ void multiply(const MultiplyArguments<T>& arguments) {
  for (u64 i = thread_in_grid(); i < arguments.keys.size(); i += threads_in_grid()) {
    arguments.products[i] = static_cast<Bits<T>>(arguments.keys[i]) * arguments.multiplier;
  }
}

template <class T>
__device__ void find_offsets(const FindOffsetsArguments<T>& arguments) {
  const u64 partition = thread_in_grid();
  if (partition > arguments.radix.partitions()) return;
  RowRange candidates{0, arguments.grouped_keys.size()};
  while (candidates.size() != 0) {
    const u64 middle = candidates.begin + candidates.size() / 2;
    const bool before = arguments.radix(arguments.grouped_keys[middle]) < partition;
    candidates = before ? RowRange{middle + 1, candidates.end} : RowRange{candidates.begin, middle};
  }
  arguments.offsets[partition] = candidates.begin;
}

}  // namespace

OPSWEEP_ENTRIES(multiply, , MultiplyArguments<T>, multiply)
OPSWEEP_ENTRIES(find_offsets, , FindOffsetsArguments<T>, find_offsets)

}  // namespace opsweep
