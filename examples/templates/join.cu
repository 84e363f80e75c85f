// A hash join that streams both sides, as a start for your own.
// opsweep launches the kernels named step1..., step2... in order, and times and verifies them.
// docs/contracts.md explains the declarations, and ptx/contract/jobs.hpp has the job's struct.
#include "ptx/contract/kernels.cuh"

using namespace opsweep::v2;

#ifndef SLOTS_PER_ROW  // The experiment sweeps it.
#define SLOTS_PER_ROW 2
#endif

__constant__ Module opsweep_join_v2{.reads_packed = true};

using Table = MultiTable<Int, Payload>;
using Head = Slot<Int, u64>;

// The experiment can place each of these, as in `placement.table: pinned`.
namespace buffers {
__constant__ Buffer table{.rows_of = "build",
                          .bytes_per_row = SLOTS_PER_ROW * sizeof(Head),
                          .bytes = 4 * sizeof(Head),
                          .is_cleared = true};
__constant__ Buffer lists{.rows_of = "build", .bytes_per_row = sizeof(Table::Link)};
}  // namespace buffers

// Each step works on one chunk while the next is on its way.
namespace launches {
__constant__ Launch step1_build{.each_chunk_of = "build"};
__constant__ Launch step2_probe{.each_chunk_of = "probe"};
}  // namespace launches

__device__ Table the_table() {
  return {Table::Heads::in(buffers::table.as<Head>(), buffers::table.count<Head>()),
          buffers::lists.as<Table::Link>()};
}

__global__ void step1_build(Join join) {
  const auto keys = join.build.column<Int>(0);
  const auto payloads = join.build.column<Payload>(1);
  for (u64 row = thread_in_grid(); row < join.build.rows; row += threads_in_grid())
    the_table().insert(keys[row], payloads[row], join.build.first_row + row);
}

__global__ void step2_probe(Join join) {
  using ProbeTile = Tile<4, 4>;
  const Table table = the_table();
  const bool writes_rows = join.out_keys != nullptr;
  // The whole block takes room in the output together, so it goes on while any of its rows has partners left.
  const auto any = [&](bool has_more) { return writes_rows ? __syncthreads_or(has_more) != 0 : has_more; };
  Totals totals;
  for_each_tile<ProbeTile>(join.probe.rows, [&](ProbeTile tile) {
    const auto keys = load(tile, join.probe.column<Int>(0));
    const auto payloads = load(tile, join.probe.column<Payload>(1));
    for_each_match(tile, table, keys, any, [&](const ProbeTile& matched, const auto& partners) {
      if (!writes_rows) {
        totals += totals_of(matched, [&](u32 i) { return static_cast<u64>(partners[i]) * payloads[i]; });
        return;
      }
      append(matched, &join.totals->matches, ~u64{0}, [&](u64 out, u32 i) {
        join.out_keys[out] = keys[i];
        join.out_build[0][out] = partners[i];
        join.out_probe[0][out] = payloads[i];
      });
    });
  });
  add_block_totals(totals, join.totals);
}
