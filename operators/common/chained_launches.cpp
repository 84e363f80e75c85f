#include "operators/common/chained_launches.hpp"

#include "harness/memory/copy.hpp"

namespace opsweep {
namespace {

// Counts of rows within a launch then fit 32 bits.
constexpr u64 kMaxRowsPerLaunch = u64{1} << 31;
// The tickets and the total.
constexpr u64 kOtherWordsPerLaunch = 2;

}  // namespace

ChainedLaunches::ChainedLaunches(Workspace& workspace, const LaunchShape& shape, u32 tile_rows, u32 sum_bytes)
    : shape_(shape),
      tile_rows_(tile_rows),
      words_per_tile_(sum_bytes / sizeof(u32)),
      prefetch_(!workspace.input("input").starts_on_host()) {
  const FeedShape& input = workspace.input("input");
  const u64 max_launches = input.chunks() + input.rows / kMaxRowsPerLaunch;
  const u64 max_tiles = input.rows / tile_rows + max_launches;
  words_ = workspace.allocate_on_device<u64>(1 + max_launches * kOtherWordsPerLaunch +
                                             max_tiles * words_per_tile_);
}

void ChainedLaunches::for_each(Run& run, const std::function<void(const Chunk&, const Launch&)>& launch) {
  fill(run.stream(), words_, 0);
  last_total_ = 0;
  run.for_each_chunk("input", [&](const Chunk& chunk) {
    for (u64 first = 0; first < chunk.rows; first += kMaxRowsPerLaunch) {
      const u64 rows = std::min(kMaxRowsPerLaunch, chunk.rows - first);
      const auto tiles = static_cast<u32>(ceil_div<u64>(rows, tile_rows_));
      const u64 total = last_total_ + kOtherWordsPerLaunch + u64{tiles} * words_per_tile_;
      const auto word = [&](u64 index) { return words_.subspan(index, 1).data(); };
      launch(chunk, {first,
                     rows,
                     {std::min(tiles, shape_.grid), shape_.block, shape_.shared_bytes},
                     {.tickets = word(last_total_ + 1),
                      .tile_sums = word(last_total_ + 2),
                      .carry = word(last_total_),
                      .total = word(total),
                      .tiles = tiles,
                      .prefetch = prefetch_}});
      last_total_ = total;
    }
  });
}

u64 ChainedLaunches::total() const { return download(words_.subspan(last_total_, 1)).front(); }

}  // namespace opsweep
