#include "ptx/hash.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace opsweep {
namespace {

/// The slots that linear probing visits for a key, in a table that ends half full. Random keys take 1.5.
template <class T, class Hash>
double mean_probes(u64 stride, Hash hash) {
  constexpr u64 kKeys = 1 << 12;
  std::vector<bool> is_taken(2 * kKeys);
  u64 probes = kKeys;
  for (u64 number = 0; number < kKeys; ++number) {
    u64 slot = top_word(hash(static_cast<T>(number * stride))) * u64{is_taken.size()} >> 32;
    for (; is_taken[slot]; slot = (slot + 1) % is_taken.size()) ++probes;
    is_taken[slot] = true;
  }
  return static_cast<double>(probes) / kKeys;
}

template <class T>
void expect_spread() {
  std::vector<u64> strides{2584, 4181, 10'000, 46'368, 86'400, 1'000'000};
  for (u64 stride = 1; stride < 300; ++stride) strides.push_back(stride);
  for (u32 shift = 1; shift <= 8 * sizeof(T) - 12; ++shift)
    strides.insert(strides.end(), {u64{1} << shift, (u64{1} << shift) + 1});
  for (const u64 stride : strides) {
    EXPECT_LT(mean_probes<T>(stride, hash_of<T>), 1.8) << stride;
    EXPECT_LT(mean_probes<T>(stride, mixed_hash), 1.8) << stride;
  }
}

TEST(Hashes, SpreadKeysOfAnyStride) {
  expect_spread<i32>();
  expect_spread<i64>();
  EXPECT_GT(mean_probes<i64>(46'368, fibonacci_hash<i64>), 10);
}

TEST(Hashes, GiveAScrambledKeyBack) {
  for (u64 number = 0; number < 1000; ++number) {
    const u64 key = mixed_hash(static_cast<i64>(number));
    EXPECT_EQ(unscrambled(scrambled(key)), key);
    EXPECT_EQ(unscrambled(scrambled(top_word(key))), top_word(key));
  }
}

}  // namespace
}  // namespace opsweep
