// The kernels that follow the building of a ListTable, and those that follow a probe of lists.
#include "operators/join/lists/write_lists.cuh"
#include "ptx/entry.cuh"

namespace opsweep {
namespace {

using RepeatTile = Tile<4>;

/// The second row of each key takes room for all but the first.
template <class T>
__device__ void reserve(const ListTable<T>& table) {
  for_each_tile<RepeatTile>(table.counts->repeats, [&](RepeatTile tile) {
    ListHead<T>* heads[RepeatTile::kRows]{};
    u32 rests[RepeatTile::kRows]{};
    tile.for_each_live([&](u32 i) {
      if (const Repeat<T> repeat = table.repeats[tile.row(i)]; repeat.rank == 1) heads[i] = repeat.head;
    });
    u32 mine = 0;
#pragma unroll
    for (u32 i = 0; i < RepeatTile::kRows; ++i)
      mine += rests[i] = heads[i] != nullptr ? heads[i]->rows - 1 : 0;
    const u32 through_mine = warp_inclusive_sum(mine);
    u32 next = reserve_for_warp(from_lane(kWarpSize - 1, through_mine), &table.counts->reserved) +
               through_mine - mine;
#pragma unroll
    for (u32 i = 0; i < RepeatTile::kRows; next += rests[i++]) {
      if (heads[i] != nullptr) heads[i]->rest = next;
    }
  });
}

template <class T>
__device__ void place(const ListTable<T>& table) {
  for (u64 row = thread_in_grid(); row < table.counts->repeats; row += threads_in_grid()) {
    const Repeat<T> repeat = table.repeats[row];
    table.rests[repeat.head->rest + repeat.rank - 1] = repeat.payload;
  }
}

template <class Output>
__device__ void write_pieces(const Output& output) {
  const u64 pieces = min(output.piece_count[0], output.pieces.size());
  for (u64 i = thread_in_grid() / kWarpSize; i < pieces; i += threads_in_grid() / kWarpSize) {
    const auto piece = output.pieces[i];
    write_piece(output, piece);
  }
}

}  // namespace

OPSWEEP_ENTRIES(reserve, , ListTable<T>, reserve)
OPSWEEP_ENTRIES(place, , ListTable<T>, place)
OPSWEEP_ENTRIES(write_pieces, , JoinOutput<T>, write_pieces)
OPSWEEP_ENTRIES(write_wide_pieces, , WideOutput<T>, write_pieces)

}  // namespace opsweep
