// Reads a large output back for verification, on many threads and without a whole copy of it.
#pragma once

#include <algorithm>
#include <exception>
#include <span>
#include <vector>

#include "harness/measure/verification.hpp"
#include "harness/memory/copy.hpp"
#include "ptx/aggregates.hpp"

namespace opsweep {

inline Answers answers_of(const Totals& totals) {
  return {{"matches", std::to_string(totals.matches)}, {"sum", std::to_string(static_cast<i64>(totals.sum))}};
}

template <class T>
std::vector<std::remove_const_t<T>> read_piece(LaunchableSpan<T> output, u64 first, u64 count) {
  return download(output.subspan(first, count));
}

template <class T>
std::span<T> read_piece(std::span<T> output, u64 first, u64 count) {
  return output.subspan(first, count);
}

/// Adds up `summarise(first, count)` over pieces that cover [0, rows).
template <class Summary, class Summarise>
Summary sum_over_pieces(u64 rows, Summarise summarise) {
  constexpr u64 kPieceRows = 1 << 18;
  Summary all{};
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic) if (rows > kPieceRows)
  for (u64 first = 0; first < rows; first += kPieceRows) {
    try {
      const Summary piece = summarise(first, std::min(kPieceRows, rows - first));
#pragma omp critical(sum_over_pieces)
      all += piece;
    } catch (...) {
#pragma omp critical(sum_over_pieces)
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
  return all;
}

}  // namespace opsweep
