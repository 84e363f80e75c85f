// A join on unique build keys that asks a Bloom filter before its hash table. With the filter in GPU memory
// and the table on the host, only the rows that pass the filter cross the link.
#include "ptx/contract/kernels.cuh"

using namespace opsweep::v2;

#ifndef BITS_PER_KEY
#define BITS_PER_KEY 16
#endif

__constant__ Module opsweep_join_v2{.reads_packed = true, .skips_bytes = true};

using Table = HashTable<Int, Payload>;
using Row = Table::Slot;

namespace buffers {
__constant__ Buffer filter{
    .rows_of = "build", .bytes_per_row = BITS_PER_KEY / 8.0, .bytes = 4, .is_cleared = true};
__constant__ Buffer table{
    .rows_of = "build", .bytes_per_row = 2 * sizeof(Row), .bytes = 4 * sizeof(Row), .is_cleared = true};
}  // namespace buffers

namespace counters {
__device__ u64 false_positives;
}

namespace launches {
__constant__ Launch step1_build{.each_chunk_of = "build"};
__constant__ Launch step2_probe{.each_chunk_of = "probe"};
}  // namespace launches

__device__ Table the_table() { return Table::in(buffers::table.as<Row>(), buffers::table.count<Row>()); }

// A key sets four bits of one word, so that asking for it takes one load.
struct FilterBits {
  __device__ explicit FilterBits(Int key) {
    const u64 hash = mixed_hash(key);
    word = buffers::filter.as<u32>() + scale_to(hash, buffers::filter.count<u32>());
    for (u32 shift = 12; shift < 32; shift += 5) mask |= 1U << (hash >> shift) % 32;
  }

  u32* word;
  u32 mask = 0;
};

__global__ void step1_build(Join join) {
  for (u64 row = thread_in_grid(); row < join.build.rows; row += threads_in_grid()) {
    const Int key = join.build.column<Int>(0)[row];
    const FilterBits bits(key);
    atomic_or(bits.word, bits.mask);
    the_table().insert_unique(key, join.build.column<Payload>(1)[row]);
  }
}

__global__ void step2_probe(Join join) {
  using ProbeTile = Tile<4, 4>;
  Totals totals;
  u32 false_positives = 0;
  for_each_tile<ProbeTile>(join.probe.rows, [&](ProbeTile tile) {
    const auto keys = load(tile, join.probe.column<Int>(0));
    keep(tile, keys, [](Int key) {
      const FilterBits bits(key);
      return (*bits.word & bits.mask) == bits.mask;
    });
    Values<Payload, ProbeTile::kRows> partners{};
    // `probe` would look the dropped rows up too, which is cheap only in GPU memory.
    ProbeTile{tile}.for_each_live([&](u32 i) {
      auto cursor = the_table().start(keys[i]);
      if (the_table().next(keys[i], cursor, partners.items[i])) return;
      tile.drop(i);
      ++false_positives;
    });
    const auto payloads = load(tile, join.probe.column<Payload>(1));
    if (join.out_keys == nullptr) {
      totals += totals_of(tile, [&](u32 i) { return static_cast<u64>(partners[i]) * payloads[i]; });
      return;
    }
    append(tile, &join.totals->matches, ~u64{0}, [&](u64 out, u32 i) {
      join.out_keys[out] = keys[i];
      join.out_build[0][out] = partners[i];
      join.out_probe[0][out] = payloads[i];
    });
  });
  false_positives = warp_sum(false_positives);
  if (lane() == 0) atomic_add(&counters::false_positives, false_positives);
  add_block_totals(totals, join.totals);
}
