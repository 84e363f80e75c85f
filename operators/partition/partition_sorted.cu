// What a radix sort needs around it to act as a partitioner.
#include "operators/common/search.hpp"
#include "operators/partition/arguments.hpp"
#include "ptx/entry.cuh"
#include "ptx/threads.cuh"

namespace opsweep {
namespace {

/// It also flips the sign, as the sort takes signed keys. An odd multiplier keeps that flip, so a second call
/// undoes it.
template <class T>
__device__ void multiply(const MultiplyArguments<T>& arguments) {
  for (u64 i = thread_in_grid(); i < arguments.keys.size(); i += threads_in_grid()) {
    arguments.products[i] =
        static_cast<Bits<T>>(arguments.keys[i]) * arguments.multiplier ^ Bits<T>{1} << (8 * sizeof(T) - 1);
  }
}

template <class T>
__device__ void find_offsets(const FindOffsetsArguments<T>& arguments) {
  const u64 partition = thread_in_grid();
  if (partition > arguments.radix.partitions()) return;
  arguments.offsets[partition] = first_not_before({0, arguments.grouped_keys.size()}, [&](u64 row) {
    return arguments.radix(arguments.grouped_keys[row]) < partition;
  });
}

}  // namespace

OPSWEEP_ENTRIES(multiply, , MultiplyArguments<T>, multiply)
OPSWEEP_ENTRIES(find_offsets, , FindOffsetsArguments<T>, find_offsets)

}  // namespace opsweep
