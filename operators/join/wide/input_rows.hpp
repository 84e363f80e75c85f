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
  const auto value_bytes = static_cast<u32>(chunk.columns.back().layout.value_bytes);
  WideRows<T> rows{.keys = address(0),
                   .stride = sizeof(T),
                   .rows = chunk.rows,
                   .payloads = {static_cast<u32>(chunk.columns.size() - 1), value_bytes, value_bytes}};
  for (u32 i = 0; i < rows.payloads.count; ++i) rows.payloads.columns[i] = address(1 + i);
  return rows;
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
