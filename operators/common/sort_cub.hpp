#pragma once

#include <utility>
#include <vector>

#include "harness/cuda/stream.hpp"
#include "operators/common/pairs.hpp"

namespace opsweep {

/// The GPUs that CUB was compiled for, as 90 for sm_90.
std::vector<int> cub_targets();

/// CUB needs a GPU to tell its scratch size, and refuses too little. This is for its tiles' counts.
constexpr u64 cub_sort_count_bytes(u64 rows) { return rows + (256 << 10); }

/// For more than one 8-bit digit, it keeps a second copy of the rows too.
template <class T, class P = T>
constexpr u64 cub_sort_scratch_bytes(u64 rows, u32 bits = 8 * sizeof(T)) {
  return (bits > 8 ? rows * (sizeof(T) + kPayloadBytes<P>) : 0) + cub_sort_count_bytes(rows);
}

constexpr u64 kColumnAlignment = 256;

/// Takes a column from the front of scratch memory.
template <class T>
LaunchableSpan<T> take_column(LaunchableSpan<std::byte>& scratch, u64 rows) {
  const u64 bytes = rows * kPayloadBytes<T>;
  return std::exchange(scratch, scratch.subspan(round_up(bytes, kColumnAlignment)))
      .subspan(0, bytes)
      .template cast<T>();
}

template <class T, class P = T>
struct CubSort {
  /// Sorts by `bits` bits of the signed keys, from `first_bit` up.
  static void sort(const Stream& stream, const ColumnRows<T, P>& input, const OutputColumns<T, P>& output,
                   LaunchableSpan<std::byte> scratch, u32 first_bit = 0, u32 bits = 8 * sizeof(T));

  /// Sorts the first `rows` rows by their low `bits` bits, back and forth between two pairs of columns, and
  /// gives those in which they end.
  static OutputColumns<T, P> sort_between(const Stream& stream, const OutputColumns<T, P>& input,
                                          const OutputColumns<T, P>& spare, u64 rows,
                                          LaunchableSpan<std::byte> counts, u32 bits);
};

}  // namespace opsweep
