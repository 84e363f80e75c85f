#pragma once

#include "harness/cuda/stream.hpp"
#include "operators/common/pairs.hpp"

namespace opsweep {

/// CUB needs a GPU to tell its scratch size, and refuses too little. It keeps its tiles' counts and, for
/// more than one 8-bit digit, a second copy of the rows.
template <class T>
constexpr u64 cub_sort_scratch_bytes(u64 rows, u32 bits) {
  return rows * ((bits > 8 ? sizeof(Pair<T>) : 0) + 1) + (2 << 20);
}

template <class T>
struct SortedColumns {
  LaunchableSpan<T> keys;
  LaunchableSpan<T> payloads;
};

/// Sorts by `bits` bits of the keys from `first_bit` up, as unsigned numbers.
template <class T>
void cub_sort(const Stream& stream, const ColumnRows<T>& input, u32 first_bit, u32 bits,
              const SortedColumns<T>& output, LaunchableSpan<std::byte> scratch);

}  // namespace opsweep
