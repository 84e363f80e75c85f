// Writes rows to given positions of the output. For wide rows, this is where payloads are read.
#pragma once

#include "operators/join/arguments.hpp"
#include "ptx/sinks.cuh"

namespace opsweep {

template <class T>
__device__ void write_key(const JoinOutput<T>& output, u64 position, T key) {
  output.keys[position] = output.keys_come_scrambled ? unscrambled(key) : key;
}

template <class T>
__device__ void write_row(const JoinOutput<T>& output, u64 position, T key, T build_payload,
                          T probe_payload) {
  write_key(output, position, key);
  output.build_payloads[position] = build_payload;
  output.probe_payloads[position] = probe_payload;
}

/// Appends the live rows, each with its partner.
template <class T, class Probes>
__device__ void append_pairs(const JoinOutput<T>& output, const Probes& probes,
                             const Values<T, Probes::kRows>& partners) {
  append(probes, &output.totals->matches, output.keys.size(), [&](u64 position, u32 i) {
    write_row(output, position, probes.keys[i], partners[i], probes.payloads[i]);
  });
}

template <class T, class Probes>
__device__ void append_lone(const JoinOutput<T>& output, const Probes& probes, Missing missing) {
  append(probes, &output.totals->matches, output.keys.size(), [&](u64 position, u32 i) {
    write_key(output, position, probes.keys[i]);
    output.probe_payloads[position] = probes.payloads[i];
    if (missing == Missing::none) return;
    output.build_payloads[position] = 0;
    output.missing[position] = missing;
  });
}

/// A column's values for the live rows. The branches stay outside the loops, so that all loads are in flight
/// at once.
template <u32 kRows, class T>
__device__ Values<i64, kRows> values_of(const Tile<kRows>& tile, const Payloads& payloads, u32 column,
                                        const Values<T, kRows>& handles) {
  Values<i64, kRows> values{};
  const auto load_as = [&]<class V>(V /*width*/) {
    V loaded[kRows]{};
    tile.for_each_live([&](u32 i) { loaded[i] = value_at<V>(payloads.address(column, handles[i])); });
#pragma unroll
    for (u32 i = 0; i < kRows; ++i) values.set(i, loaded[i]);
  };
  if (payloads.is_handle) {
#pragma unroll
    for (u32 i = 0; i < kRows; ++i) values.set(i, handles[i]);
  } else if (column < payloads.count) {
    payloads.value_bytes == 4 ? load_as(i32{}) : load_as(i64{});
  }
  return values;
}

template <u32 kRows, class T>
__device__ void write_payloads(const Tile<kRows>& tile, const OutputPayloads& side,
                               const Values<u64, kRows>& positions, const Values<T, kRows>& handles) {
#pragma unroll 1
  for (u32 column = 0; column < side.source.count; ++column) {
    const auto values = values_of(tile, side.source, column, handles);
    tile.for_each_live([&](u32 i) { side.set(column, positions[i], values[i]); });
  }
}

template <class T>
__device__ void write_row(const WideOutput<T>& output, u64 position, T key, T build_handle, T probe_handle) {
  const auto write_side = [&](const OutputPayloads& side, T handle) {
#pragma unroll 1
    for (u32 column = 0; column < side.source.count; ++column)
      side.set(column, position, side.source.value(column, handle));
  };
  write_key(output, position, key);
  write_side(output.build, build_handle);
  write_side(output.probe, probe_handle);
}

/// Appends the live rows' keys and their own payloads, and gives their positions. Rows that find no room are
/// dropped.
template <class T, class Probes>
__device__ auto append_probes(const WideOutput<T>& output, Probes& probes) {
  Values<u64, Probes::kRows> positions{};
  bool has_room = false;
  append(probes, &output.totals->matches, output.keys.size(), [&](u64 position, u32 i) {
    write_key(output, position, probes.keys[i]);
    positions.set(i, position);
    has_room = true;
  });
  if (!has_room) probes.live = 0;
  write_payloads(probes, output.probe, positions, probes.payloads);
  return positions;
}

template <class T, class Probes>
__device__ void append_pairs(const WideOutput<T>& output, Probes probes,
                             const Values<T, Probes::kRows>& partners) {
  const auto positions = append_probes(output, probes);
  write_payloads(probes, output.build, positions, partners);
}

template <class T, class Probes>
__device__ void append_lone(const WideOutput<T>& output, Probes probes, Missing missing) {
  const auto positions = append_probes(output, probes);
  if (missing == Missing::none) return;
  probes.for_each_live([&](u32 i) { output.missing[positions[i]] = missing; });
#pragma unroll 1
  for (u32 column = 0; column < output.build.source.count; ++column)
    probes.for_each_live([&](u32 i) { output.build.set(column, positions[i], 0); });
}

}  // namespace opsweep
