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

/// Writes a value that is first to leave the cache.
__device__ inline void store_once(i32* target, i32 value) {
  asm volatile("st.global.cs.b32 [%0], %1;" ::"l"(target), "r"(value) : "memory");
}
__device__ inline void store_once(i64* target, i64 value) {
  asm volatile("st.global.cs.b64 [%0], %1;" ::"l"(target), "l"(value) : "memory");
}

/// `distance` leads from where the payloads lie to a copy of them.
template <class V, class T>
__device__ V payload_at(const Payloads& payloads, u32 column, T handle, i64 distance) {
  return *reinterpret_cast<const V*>(reinterpret_cast<u64>(payloads.address(column, handle)) + distance);
}

/// The branches stay outside the loops, so that all loads are in flight at once.
template <u32 kRows, class T>
__device__ Values<i64, kRows> first_payloads(const Tile<kRows>& tile, const Payloads& payloads,
                                             const Values<T, kRows>& handles, i64 distance = 0) {
  Values<i64, kRows> values{};
  const auto load_as = [&]<class V>(V /*width*/) {
    V loaded[kRows]{};
    tile.for_each_live([&](u32 i) { loaded[i] = payload_at<V>(payloads, 0, handles[i], distance); });
#pragma unroll
    for (u32 i = 0; i < kRows; ++i) values.set(i, loaded[i]);
  };
  if (payloads.is_handle) {
#pragma unroll
    for (u32 i = 0; i < kRows; ++i) values.set(i, handles[i]);
  } else if (payloads.count != 0) {
    payloads.value_bytes == 4 ? load_as(i32{}) : load_as(i64{});
  }
  return values;
}

/// It loads eight bytes of each row at once; more would spill registers.
template <u32 kRows, class T>
__device__ void write_payloads(const Tile<kRows>& tile, const OutputPayloads& side,
                               const Positions<kRows>& positions, const Values<T, kRows>& handles,
                               i64 distance = 0) {
  const auto write_as = [&]<class V>(V /*width*/) {
    constexpr u32 kColumns = sizeof(u64) / sizeof(V);
#pragma unroll 1
    for (u32 first = 0; first < side.source.count; first += kColumns) {
      V values[kColumns][kRows]{};
      const auto for_each_value = [&](auto visit) {
#pragma unroll
        for (u32 c = 0; c < kColumns; ++c) {
          if (first + c < side.source.count)
            tile.for_each_live([&](u32 i) { visit(first + c, i, values[c][i]); });
        }
      };
      for_each_value([&](u32 column, u32 i, V& value) {
        value = payload_at<V>(side.source, column, handles[i], distance);
      });
      for_each_value([&](u32 column, u32 i, V value) {
        store_once(reinterpret_cast<V*>(side.columns[column]) + positions[i], value);
      });
    }
  };
  if (side.source.is_handle) {
    tile.for_each_live([&](u32 i) { reinterpret_cast<T*>(side.columns[0])[positions[i]] = handles[i]; });
  } else {
    side.source.value_bytes == 4 ? write_as(i32{}) : write_as(i64{});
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
  const auto positions = reserve(probes, &output.totals->matches, output.keys.size());
  probes.for_each_live([&](u32 i) { write_key(output, positions[i], probes.keys[i]); });
  write_payloads(probes, output.probe, positions, probes.payloads);
  return positions;
}

template <class T, class Probes>
__device__ void append_pairs(const WideOutput<T>& output, Probes probes,
                             const Values<T, Probes::kRows>& partners, i64 to_copy = 0) {
  const auto positions = append_probes(output, probes);
  write_payloads(probes, output.build, positions, partners, to_copy);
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
