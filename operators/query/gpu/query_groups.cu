// What follows a query's generated kernels: compacting the groups, and finding those that a LIMIT may keep.
#include "operators/query/gpu/arguments.hpp"
#include "ptx/sinks.cuh"

namespace opsweep::query {
namespace {

constexpr u32 kRankBuckets = 1 << kRankDigitBits;

/// The top bits of a float, turned so that they compare as it does.
__device__ u32 rank_of(const u64* row, const RankRule& rule) {
  double value = 0;
  if (rule.kind == RankRule::Kind::digit)
    value = static_cast<double>(row[rule.word] / rule.stride % rule.count);
  if (rule.kind == RankRule::Kind::maximum) value = static_cast<double>(row[rule.word]);
  if (rule.kind == RankRule::Kind::sum) {
    __int128 sum = 0;
    for (u32 part = 0; part < rule.parts; ++part)
      sum += __int128{static_cast<i64>(row[rule.word + part])} << part * rule.part_bits;
    value = static_cast<double>(sum) / (rule.count_word != 0 ? static_cast<double>(row[rule.count_word]) : 1);
  }
  const u32 bits = __float_as_uint(static_cast<float>(rule.is_negated ? -value : value));
  return (bits >> 31 != 0 ? ~bits : bits | 1U << 31) >> (32 - kRankDigits * kRankDigitBits);
}

/// The first `digits` digits of the last rank within the limit, from the histograms of earlier launches.
__device__ u32 last_prefix(const LimitArguments& arguments, u32 digits) {
  static_assert(kRankBuckets == 2 * kLimitThreads);
  __shared__ u32 bucket;
  __shared__ u32 wanted_in_bucket;
  u32 prefix = 0;
  auto wanted = static_cast<u32>(min(arguments.limit, arguments.groups.count[0]));
  for (u32 digit = 0; digit < digits && wanted != 0; ++digit) {
    const u32* pair = &arguments.histograms[digit * kRankBuckets + 2 * threadIdx.x];
    const u32 before = block_sums(pair[0] + pair[1]).before;
    if (before < wanted && wanted <= before + pair[0] + pair[1]) {
      const bool is_second = wanted > before + pair[0];
      bucket = 2 * threadIdx.x + (is_second ? 1 : 0);
      wanted_in_bucket = wanted - before - (is_second ? pair[0] : 0);
    }
    __syncthreads();
    prefix = prefix << kRankDigitBits | bucket;
    wanted = wanted_in_bucket;
  }
  return prefix;
}

}  // namespace

extern "C" __global__ void __launch_bounds__(kCollectThreads)
    collect(const __grid_constant__ CollectArguments arguments) {
  const GroupSlots& slots = arguments.slots;
  const GroupRows& output = arguments.output;
  for_each_tile<Tile<kCollectSlotsPerThread>>(slots.size, [&](Tile<kCollectSlotsPerThread> tile) {
    u64 presence[kCollectSlotsPerThread]{};
    tile.for_each_live([&](u32 i) { presence[i] = slots.state(tile.row(i))[arguments.presence]; });
    tile.for_each_live([&](u32 i) { presence[i] == 0 ? tile.drop(i) : void(); });
    append(tile, output.count.get(), output.capacity, [&](u64 position, u32 i) {
      u64* row = &output.words[position * output.row_words];
      if (slots.key_words == 0) *row++ = tile.row(i);
      for (u32 word = 0; word < slots.key_words + slots.state_words; ++word)
        row[word] = slots.keys(tile.row(i))[word] - (word < slots.key_words ? 1 : 0);
    });
  });
}

extern "C" __global__ void __launch_bounds__(kLimitThreads)
    count_ranks(const __grid_constant__ LimitArguments arguments) {
  __shared__ u32 counts[kRankBuckets];
  for (u32 i = threadIdx.x; i < kRankBuckets; i += kLimitThreads) counts[i] = 0;
  const u32 prefix = last_prefix(arguments, arguments.digit);
  __syncthreads();
  const GroupRows& groups = arguments.groups;
  for (u64 i = thread_in_grid(); i < min(groups.count[0], groups.capacity); i += threads_in_grid()) {
    const u32 rank = rank_of(&groups.words[i * groups.row_words], arguments.rule) >>
                     (kRankDigits - 1 - arguments.digit) * kRankDigitBits;
    if (rank >> kRankDigitBits == prefix) atomicAdd(&counts[rank % kRankBuckets], 1);
  }
  __syncthreads();
  for (u32 i = threadIdx.x; i < kRankBuckets; i += kLimitThreads) {
    if (counts[i] != 0) atomicAdd(&arguments.histograms[arguments.digit * kRankBuckets + i], counts[i]);
  }
}

extern "C" __global__ void __launch_bounds__(kLimitThreads)
    pick_candidates(const __grid_constant__ LimitArguments arguments) {
  // The CPU may round an average into a tie with one of the next rank.
  const u32 last_rank = last_prefix(arguments, kRankDigits) + 1;
  const GroupRows& groups = arguments.groups;
  const GroupRows& candidates = arguments.candidates;
  for_each_tile<Tile<1>>(min(groups.count[0], groups.capacity), [&](Tile<1> tile) {
    const u64* row = &groups.words[tile.row(0) * groups.row_words];
    if (tile.is_live(0) && rank_of(row, arguments.rule) > last_rank) tile.drop(0);
    append(tile, candidates.count.get(), candidates.capacity, [&](u64 position, u32 /*i*/) {
      for (u32 word = 0; word < groups.row_words; ++word)
        candidates.words[position * groups.row_words + word] = row[word];
    });
  });
}

}  // namespace opsweep::query
