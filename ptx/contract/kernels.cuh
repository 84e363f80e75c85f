// All that a module of kernels needs: the contracts, and the stable part of the device library.
#pragma once

#include "ptx/contract/declarations.hpp"
#include "ptx/contract/jobs.hpp"
#include "ptx/filter.cuh"
#include "ptx/hash_table.hpp"
#include "ptx/packed/load.cuh"
#include "ptx/probe.cuh"
#include "ptx/sinks.cuh"

namespace opsweep::v2 {

// The one below would hide the others from a call that names this namespace.
using opsweep::load;

/// The column's values for the tile's live rows, whether it is plain or packed.
template <u32 kRows, u32 kRun, class T>
__device__ Values<T, kRows> load(const Tile<kRows, kRun>& tile, const ColumnOf<T>& column) {
  return column.is_packed() ? load(tile, column.packed) : load(tile, column.values);
}

}  // namespace opsweep::v2
