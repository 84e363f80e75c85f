#include <omp.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "harness/measure/column_store.hpp"
#include "harness/memory/copy.hpp"
#include "harness/relation/generator.hpp"
#include "tests/support/cases.hpp"

namespace opsweep::testing {
namespace {

std::vector<i32> values_of(const Recipe& recipe) {
  std::vector<i32> values(recipe.rows);
  Column(recipe).write_to(std::as_writable_bytes(std::span(values)));
  return values;
}

std::map<i32, u64> frequencies(const Recipe& recipe) {
  std::map<i32, u64> counts;
  for (const i32 value : values_of(recipe)) ++counts[value];
  return counts;
}

Recipe drawn(u64 rows, u64 selected, u64 distinct, double zipf, KeyLayout layout = KeyLayout::sparse) {
  return {.pattern = Pattern::drawn_keys,
          .rows = rows,
          .seed = 5,
          .stream = 1,
          .selected_rows = selected,
          .layout = layout,
          .stride = 137,
          .distinct_keys = distinct,
          .zipf = zipf};
}

TEST(Generator, UsesPhiloxWithTenRounds) {
  // The known answer for a zero key and counter, from the authors of Philox.
  EXPECT_EQ(philox(0, 0, 0).first, 0xe169c58d6627e8d5);
  EXPECT_EQ(philox(0, 0, 0).second, 0x9b00dbd8bc57ac4c);
}

TEST(Generator, ShufflesAnyRangeOntoItself) {
  for (u64 last = 0; last < 300; ++last) {
    const Permutation shuffle(last, last * 31, 2);
    std::set<u64> seen;
    for (u64 i = 0; i <= last; ++i) seen.insert(shuffle(i));
    EXPECT_EQ(seen.size(), last + 1);
    EXPECT_EQ(*seen.rbegin(), last);
  }
}

TEST(Generator, SelectsExactlyTheRowsAskedForAndSpreadsThemEvenly) {
  const auto values =
      values_of({.pattern = Pattern::split, .rows = 100'000, .seed = 1, .selected_rows = 30'000});
  const auto selected = [](i32 value) { return split_range(32)(value); };
  EXPECT_EQ(std::ranges::count_if(values, selected), 30'000);
  EXPECT_NEAR(std::count_if(values.begin(), values.begin() + 10'000, selected), 3000, 200);
  int neighbours = 0;
  for (std::size_t i = 1; i < values.size(); ++i)
    neighbours += selected(values[i - 1]) && selected(values[i]) ? 1 : 0;
  EXPECT_NEAR(neighbours, 9000, 400);
}

TEST(Generator, GivesTheDuplicatesAndTheMatchRateAskedForInEveryLayout) {
  for (const KeyLayout layout :
       {KeyLayout::sparse, KeyLayout::dense, KeyLayout::sorted, KeyLayout::strided, KeyLayout::clustered}) {
    const auto build = frequencies({.pattern = Pattern::listed_keys,
                                    .rows = 3000,
                                    .seed = 5,
                                    .layout = layout,
                                    .stride = 137,
                                    .distinct_keys = 1000,
                                    .copies = 3});
    EXPECT_EQ(build.size(), 1000);
    EXPECT_TRUE(std::ranges::all_of(build, [](const auto& key) { return key.second == 3; }));
    const auto probe = values_of(drawn(20'000, 7000, 1000, 0, layout));
    EXPECT_EQ(std::ranges::count_if(probe, [&](i32 key) { return build.contains(key); }), 7000);
    EXPECT_EQ(std::ranges::is_sorted(probe), layout == KeyLayout::sorted);
  }
}

TEST(Generator, DrawsKeysByZipfsLaw) {
  constexpr u64 kRows = 300'000;
  constexpr u64 kKeys = 2000;
  for (const double exponent : {0.5, 1.0, 2.0}) {
    std::vector<u64> counts;
    for (const auto& [key, count] : frequencies(drawn(kRows, kRows, kKeys, exponent)))
      counts.push_back(count);
    std::ranges::sort(counts, std::greater{});
    double total = 0;
    for (u64 rank = 1; rank <= kKeys; ++rank) total += std::pow(rank, -exponent);
    for (const u64 rank : {1, 2, 5, 20}) {
      const double expected = kRows * std::pow(rank, -exponent) / total;
      EXPECT_NEAR(counts[rank - 1], expected, 4 * std::sqrt(expected)) << exponent << " " << rank;
    }
  }
}

TEST(Generator, GivesZipfsTailItsShare) {
  const auto steps = zipf_steps(1 << 30, 1);
  const auto half = std::ranges::lower_bound(steps, u64{1} << 63, {}, &ZipfStep::last_draw);
  // The harmonic number ln(n) + 0.5772 is halved at this rank.
  EXPECT_NEAR(half->first_rank, std::exp((std::log(1 << 30) - 0.5772) / 2), 150);
  EXPECT_EQ(steps.back().first_rank + steps.back().ranks, 1 << 30);
}

TEST(Generator, CoversEveryKeyHoweverSkewedTheRestAre) {
  const auto counts =
      frequencies({.pattern = Pattern::covering_keys, .rows = 5000, .distinct_keys = 1000, .zipf = 3});
  EXPECT_EQ(counts.size(), 1000);
  EXPECT_GT(std::ranges::max(counts | std::views::values), 3000);
}

TEST(Generator, GivesRunsStridesBurstsAndSentinels) {
  Recipe recipe{.pattern = Pattern::covering_keys,
                .rows = 9,
                .layout = KeyLayout::sorted,
                .stride = 10,
                .distinct_keys = 3,
                .extra_rows = 2};
  EXPECT_EQ(values_of(recipe), (std::vector{1, 1, 1, 11, 11, 21, 21, 31, 41}));
  recipe.pattern = Pattern::listed_keys;
  recipe.copies = 3;
  EXPECT_EQ(values_of(recipe), (std::vector{1, 1, 1, 11, 11, 11, 21, 2147483641, 2147483641}));
}

TEST(Generator, GivesReversedKeysAsSortedOnesBackwards) {
  std::vector<i32> keys = values_of(drawn(1000, 1000, 70, 0, KeyLayout::sorted));
  ASSERT_LT(keys.front(), keys.back());
  std::ranges::reverse(keys);
  EXPECT_EQ(values_of(drawn(1000, 1000, 70, 0, KeyLayout::reversed)), keys);
}

TEST(Generator, PutsTheSelectedRowsOfASortedSplitLast) {
  const auto values =
      values_of({.pattern = Pattern::split, .rows = 100, .selected_rows = 3, .layout = KeyLayout::sorted});
  for (u64 row = 0; row < 100; ++row) {
    EXPECT_EQ(split_range(32)(values[row]), row >= 97);
  }
}

TEST(Generator, AddsAndMultipliesBoundedDraws) {
  std::set<i32> seen;
  for (const i32 value : values_of({.pattern = Pattern::bounded,
                                    .rows = 1000,
                                    .base = Choices::between(1, 2),
                                    .offset = {.count = 2, .step = 10},
                                    .factor = {.first = -1, .count = 2, .step = 4}})) {
    seen.insert(value);
  }
  EXPECT_EQ(seen, (std::set{-12, -11, -2, -1, 3, 6, 33, 36}));
}

TEST(Generator, DependsOnTheSeedAndNotOnTheThreads) {
  Recipe recipe = drawn(10'000, 9000, 500, 1.1);
  const auto values = values_of(recipe);
  const int threads = omp_get_max_threads();
  omp_set_num_threads(7);
  EXPECT_EQ(values_of(recipe), values);
  omp_set_num_threads(threads);
  ++recipe.seed;
  EXPECT_NE(values_of(recipe), values);
}

TEST(Generator, GivesTheSameBitsOnTheGpu) {
  OPSWEEP_NEEDS_GPU();
  Gpu gpu(modules());
  ColumnStore store;
  for (Recipe recipe :
       {drawn(50'001, 40'000, 9000, 0.9), drawn(777, 500, 90, 0, KeyLayout::sorted),
        Recipe{.pattern = Pattern::split, .rows = 9999, .selected_rows = 17},
        Recipe{.pattern = Pattern::listed_keys, .rows = 9999, .distinct_keys = 3333, .copies = 3}}) {
    for (const int width : {4, 8}) {
      recipe.value_bytes = width;
      const Allocation& on_gpu = store.place(Column(recipe), MemoryKind::device, &gpu);
      const Allocation& on_cpu = store.place(Column(recipe), MemoryKind::host, nullptr);
      EXPECT_TRUE(
          std::ranges::equal(download(LaunchableSpan<std::byte>::from_raw(on_gpu.data(), on_gpu.bytes())),
                             std::span(on_cpu.data(), on_cpu.bytes())));
    }
  }
}

}  // namespace
}  // namespace opsweep::testing
