// An input of keys and payloads, as kernels take it.
#pragma once

#include <algorithm>

#include "harness/measure/run.hpp"
#include "operators/common/pairs.hpp"

namespace opsweep {

/// If a payload is asked of a lone column, the keys stand in for it.
template <class T, class P = T>
ColumnRows<T, P> rows_of(const Chunk& chunk) {
  return {chunk.column<T>(0).data(),
          kPayloadBytes<P> != 0 ? chunk.column<P>(chunk.columns.size() - 1).data() : LaunchablePtr<const P>(),
          chunk.rows};
}

/// The same for CPU threads.
template <class T>
std::span<const T> host_payloads(const Run& run, const std::string& role) {
  return run.host_column<T>(role, run.column_count(role) - 1);
}

/// Calls `take(rows)` for an input's chunks in slices of at most `max_rows`, until it returns false. Says
/// whether it never did. An input that is read in place would otherwise come whole.
template <class T, class P = T, class Take>
bool for_each_slice(Run& run, const std::string& role, u64 max_rows, Take take) {
  bool goes_on = true;
  run.for_each_chunk(role, [&](const Chunk& chunk) {
    for (u64 first = 0; first < chunk.rows && goes_on; first += max_rows)
      goes_on = take(rows_of<T, P>(chunk).slice(first, std::min(max_rows, chunk.rows - first)));
    if (!goes_on) run.stop_input(role);
  });
  return goes_on;
}

}  // namespace opsweep
