// An input of wide rows, as kernels take it.
#pragma once

#include <algorithm>

#include "operators/join/join_job.hpp"
#include "operators/join/wide/arguments.hpp"

namespace opsweep {

/// That of a side's rows when its payloads move.
inline RowFormat whole_row_format(const JoinJob& job, std::string_view role) {
  return {static_cast<u32>(job.settings.count("key_bytes")),
          static_cast<u32>(job.settings.count("payload_bytes")), job.payloads(role)};
}

/// Their handles are their numbers in the chunk.
template <class T>
WideRows<T> wide_rows_of(const Chunk& chunk) {
  const auto address = [&](std::size_t column) {
    return static_cast<const std::byte*>(chunk.columns[column].data.address());
  };
  return WideRows<T>::in_columns(chunk.rows, chunk.columns.size(), chunk.columns.back().layout.value_bytes,
                                 address);
}

template <class T>
LaunchableSpan<const T> keys_of(const WideRows<T>& columns) {
  return LaunchableSpan<const T>::from_raw(reinterpret_cast<const T*>(columns.keys), columns.rows);
}

/// Calls `take(rows)` for an input's chunks in slices of at most `max_rows`.
template <class T, class Take>
void for_each_wide_slice(Run& run, const std::string& role, u64 max_rows, Take take) {
  run.for_each_chunk(role, [&](const Chunk& chunk) {
    for (u64 first = 0; first < chunk.rows; first += max_rows)
      take(wide_rows_of<T>(chunk).slice(first, std::min(max_rows, chunk.rows - first)));
  });
}

}  // namespace opsweep
