#pragma once

#include "operators/common/sort_cub.hpp"
#include "operators/group_by/group_output.hpp"

namespace opsweep {

/// CUB's reduction by key counts rows in 32 bits.
constexpr u64 kMaxCubReducedRows = (u64{1} << 31) - 1;

/// Sums each run of equal keys. A sort's scratch memory is more than enough.
template <class T>
void cub_reduce_by_key(const Stream& stream, const OutputColumns<T>& rows, const GroupOutput<T>& output,
                       LaunchableSpan<std::byte> scratch);

}  // namespace opsweep
