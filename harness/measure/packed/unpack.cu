// Decodes a packed column for a variant that takes plain values.
#include "harness/measure/arguments.hpp"
#include "ptx/entry.cuh"
#include "ptx/packed/load.cuh"

namespace opsweep {
namespace {

template <class T>
__device__ void unpack(const UnpackArguments& arguments) {
  using Rows = Tile<kPackedBlockRows / kUnpackThreads, kRowsPerVector<T>>;
  for_each_tile<Rows>(arguments.rows, [&](Rows tile) {
    store(tile, reinterpret_cast<T*>(arguments.values.get()), load(tile, PackedColumn<T>{arguments.column}));
  });
}

}  // namespace

OPSWEEP_ENTRIES_OF_ANY_WIDTH(unpack, __launch_bounds__(kUnpackThreads), UnpackArguments, unpack<T>)

}  // namespace opsweep
