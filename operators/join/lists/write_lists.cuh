// Writes the output rows of probe rows that have lists of partners. Neighbouring lanes write neighbouring
// rows, however the lists' lengths differ.
#pragma once

#include "operators/join/write_rows.cuh"
#include "ptx/sinks.cuh"

namespace opsweep {

/// Has each lane that `has_row` write it, side by side, and gives the position after them.
template <class Output, class T>
__device__ u64 write_lanes_rows(const Output& output, u64 position, bool has_row, Pair<T> probe,
                                T build_payload) {
  const u32 lanes = __ballot_sync(kWholeWarp, has_row);
  if (has_row)
    write_row(output, position + __popc(lanes & lanes_below()), probe.key, build_payload, probe.payload);
  return position + __popc(lanes);
}

template <class Value>
__device__ Value from_lane(u32 source, Value value) {
  if constexpr (std::is_pointer_v<Value>) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a shuffle takes only numbers.
    return reinterpret_cast<Value>(from_lane(source, reinterpret_cast<u64>(value)));
  } else {
    return __shfl_sync(kWholeWarp, value, source);
  }
}

/// Has the warp write the piece's rows from `first` on.
template <class Output, class T>
__device__ void write_piece(const Output& output, const ListPiece<T>& piece, u64 first = 0) {
  // Each step fills whole cache lines of the output.
  const u64 begin = piece.position + first;
#pragma unroll 4
  for (u64 position = begin - begin % kWarpSize + lane(); position < piece.position + piece.rows;
       position += kWarpSize) {
    if (position >= begin)
      write_row(output, position, piece.key, __ldg(&piece.build_payloads[position - piece.position]),
                piece.probe_payload);
  }
}

/// Writes the first `rows` rows of each lane's list, and gives the position after them.
template <class Output, class T>
__device__ u64 write_short_lists(const Output& output, u64 position, Pair<T> probe, const List<T>& list,
                                 u32 rows) {
  if (!any_in_warp(rows > 1)) return write_lanes_rows(output, position, rows != 0, probe, list.first);
  const u32 through_mine = warp_inclusive_sum(rows);
  const u32 total = from_lane(kWarpSize - 1, through_mine);
  for (u32 row = lane(); row - lane() < total; row += kWarpSize) {
    u32 owner = 0;
    for (u32 step = kWarpSize / 2; step > 0; step /= 2)
      owner += from_lane(owner + step - 1, through_mine) <= row ? step : 0;
    const u32 rank = row - from_lane(owner, through_mine - rows);
    const T first = from_lane(owner, list.first);
    const T* rest = from_lane(owner, list.rest);
    const Pair<T> owners{from_lane(owner, probe.key), from_lane(owner, probe.payload)};
    if (row < total)
      write_row(output, position + row, owners.key, rank == 0 ? first : __ldg(&rest[rank - 1]),
                owners.payload);
  }
  return position + total;
}

/// Cuts `rows` rows of the rest of each lane's list into pieces for a later kernel, and gives the position
/// after them. The warp itself writes the pieces for which there is no room.
template <class Output, class T>
__device__ u64 leave_long_lists(const Output& output, u64 position, Pair<T> probe, const List<T>& list,
                                u64 rows) {
  u32 lanes = __ballot_sync(kWholeWarp, rows != 0);
  if (lanes == 0) return position;
  const u64 all_pieces = warp_sum(ceil_div<u64>(rows, kListPieceRows));
  u64 index = from_lane(0, lane() == 0 ? atomic_add(output.piece_count.get(), all_pieces) : 0);
  for (; lanes != 0; lanes &= lanes - 1) {
    const u32 owner = __ffs(lanes) - 1;
    const ListPiece<T> whole{from_lane(owner, list.rest), position, from_lane(owner, rows),
                             from_lane(owner, probe.key), from_lane(owner, probe.payload)};
    const u64 pieces = ceil_div<u64>(whole.rows, kListPieceRows);
    const u64 left = min(pieces, output.pieces.size() - min(index, output.pieces.size()));
    for (u64 piece = lane(); piece < left; piece += kWarpSize) {
      const u64 first = piece * kListPieceRows;
      output.pieces[index + piece] = {whole.build_payloads + first, position + first,
                                      min(whole.rows - first, u64{kListPieceRows}), whole.key,
                                      whole.probe_payload};
    }
    write_piece(output, whole, left * kListPieceRows);
    index += pieces;
    position += whole.rows;
  }
  return position;
}

/// The whole block must call it.
template <class Output, class T, class Probes>
__device__ void write_lists(const Output& output, const Probes& probes,
                            const Values<List<T>, Probes::kRows>& lists) {
  u64 rows = 0;
  probes.for_each_live([&](u32 i) { rows += lists[i].rows; });
  rows = any_in_warp(rows >> 16 != 0) ? warp_sum(rows) : warp_sum(static_cast<u32>(rows));
  u64 position = reserve_for_warp(rows, &output.totals->matches);
  if (rows == 0 || position + rows > output.keys.size()) return;
#pragma unroll
  for (u32 i = 0; i < Probes::kRows; ++i) {
    const u64 all = probes.is_live(i) ? lists[i].rows : 0;
    const u32 now = all > kMaxShortListRows ? 1 : all;
    position = write_short_lists(output, position, probes.pair(i), lists[i], now);
    position = leave_long_lists(output, position, probes.pair(i), lists[i], all - now);
  }
}

}  // namespace opsweep
