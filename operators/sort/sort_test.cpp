#include <gmock/gmock.h>

#include "operators/sort/arguments.hpp"
#include "operators/sort/merge_rounds.hpp"
#include "operators/sort/variants.hpp"
#include "tests/support/key_shapes.hpp"

namespace opsweep::testing {
namespace {

class Sort : public VariantTest {};
INSTANTIATE_TEST_SUITE_P(, Sort, ::testing::Values("auto", "radix", "cub", "spilling", "cpu"), variant_name);

TEST_P(Sort, GivesItsFirstAndLastKeys) {
  const Outcome outcome = run_case(make_case("sort", GetParam(), {{"key", inline_column({5, -3, 9, 5})}}));
  EXPECT_EQ(outcome.answers, (Answers{{"rows", "4"}, {"first", "-3"}, {"last", "9"}})) << outcome.message;
}

TEST_P(Sort, IsRightAtEdgeSizes) {
  for (const i64 key_bytes : {4, 8}) {
    for (const i64 payload_bytes : {0, 4, 8}) {
      const bool is_wide = payload_bytes != 0 && key_bytes + payload_bytes > 8;
      const i64 block =
          kMaxBucketThreads * (is_wide ? kBucketRowsPerThread<Pair<i64>> : kBucketRowsPerThread<Pair<i32>>);
      for (const i64 rows : {i64{0}, i64{1}, block - 1, block, block + 1})
        EXPECT_TRUE(verifies(
            make_case("sort", GetParam(),
                      {{"rows", rows}, {"key_bytes", key_bytes}, {"payload_bytes", payload_bytes}})));
    }
  }
}

TEST_P(Sort, IsRightForKeysOfAnyShape) {
  i64 payload_bytes = 0;
  for (const i64 width : {4, 8}) {
    for (const i64 rows : {6000, 150'001}) {
      const auto widths = [&] {
        return Settings{{"key_bytes", width}, {"payload_bytes", payload_bytes = (payload_bytes + 4) % 12}};
      };
      for (const Settings& shape : generated_shapes())
        EXPECT_TRUE(verifies(make_case("sort", GetParam(), widths() + shape + Settings{{"rows", rows}})));
      for (const Value& keys : awkward_columns(width, rows))
        EXPECT_TRUE(verifies(make_case("sort", GetParam(), widths() + Settings{{"key", keys}})));
    }
  }
}

TEST(RadixSort, IsRightInTwoPassesWithThePortableModules) {
  OPSWEEP_NEEDS_GPU();
  for (const i64 payload_bytes : {0, 4, 8}) {
    for (const double zipf : {0.0, 1.0}) {
      EXPECT_TRUE(verifies(make_case("sort", "radix",
                                     {{"rows", i64{900'001}},
                                      {"payload_bytes", payload_bytes},
                                      {"zipf", zipf},
                                      {"passes", i64{2}},
                                      {"shared_memory_limit", i64{48 << 10}}}),
                           portable_modules()));
    }
  }
}

TEST(AutoSort, LeavesOnlyLumpyKeysToCub) {
  OPSWEEP_NEEDS_GPU();
  const auto algorithm = [](const Settings& settings) {
    const Outcome outcome = run_case(make_case("sort", "auto", settings + Settings{{"key_bytes", i64{8}}}));
    return outcome.status == Status::ok ? outcome.details.at("algorithm") : outcome.message;
  };
  EXPECT_EQ(algorithm({{"rows", i64{9'000'001}}}), "radix");
  EXPECT_EQ(algorithm({{"rows", i64{9'000'001}}, {"zipf", 1.25}}), "radix");
  const std::vector<Value> columns = awkward_columns(8, 4'200'000);
  EXPECT_EQ(algorithm({{"key", columns[2]}}), "cub");
  EXPECT_EQ(algorithm({{"key", columns[3]}, {"payload_bytes", i64{0}}}), "cub");
}

TEST(AutoSort, SurveysASmallInputInEveryRun) {
  OPSWEEP_NEEDS_GPU();
  for (const Placement& input : {placements::device, placements::pinned_copy}) {
    const auto algorithm = [&](const Settings& settings) {
      const Outcome outcome =
          run_case(make_case("sort", "auto", settings + Settings{{"rows", i64{700'001}}, {"reuse", i64{2}}},
                             {{"input", input}}));
      return outcome.status == Status::ok ? outcome.details.at("algorithm") : outcome.message;
    };
    EXPECT_EQ(algorithm({}), "radix");
    EXPECT_EQ(algorithm({{"shared_memory_limit", i64{48 << 10}}}), "radix");
    EXPECT_EQ(algorithm({{"zipf", 1.0}}), "cub");
  }
}

TEST(AutoSort, FinishesABucketThatIsOnlyJustTooLargeForItsBlock) {
  OPSWEEP_NEEDS_GPU();
  // The keys fill the buckets evenly, but for ever more copies of the first.
  constexpr i64 kRows = 1 << 18;
  for (i64 copies = 0; copies < 1000; copies += 71) {
    std::vector<i64> keys(kRows + copies);
    for (i64 row = 0; row < kRows; ++row) keys[row] = (kRows - 1 - row) << 40;
    const Outcome outcome =
        run_case(make_case("sort", "auto", {{"key", inline_column(keys)}, {"key_bytes", i64{8}}}));
    ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
    EXPECT_EQ(outcome.details.at("algorithm"), "radix");
  }
}

TEST(AutoSort, ChoosesByTheStatisticsAndTheBudget) {
  const auto algorithm = [](const Settings& settings) {
    return planned_details(make_case("sort", "auto", Settings{{"rows", i64{1} << 28}} + settings,
                                     {{"input", placements::pinned_copy}}))
        .at("algorithm");
  };
  EXPECT_EQ(algorithm({}), "radix");
  EXPECT_EQ(algorithm({{"keys", "sorted"}}), "copy");
  EXPECT_EQ(algorithm({{"rows", i64{20'000}}, {"key_bytes", i64{8}}}), "cub");
  EXPECT_EQ(algorithm({{"rows", i64{40'000}}, {"key_bytes", i64{8}}}), "radix");
  EXPECT_EQ(algorithm({{"keys", "dense"}, {"distinct_keys", i64{200}}}), "cub");
  EXPECT_EQ(algorithm({{"device_memory_limit", i64{7} << 30}}), "cub");
  EXPECT_EQ(algorithm({{"device_memory_limit", i64{1} << 30}}), "spilling");
}

TEST(AutoSort, IsPlannedWithinAnyBudget) {
  for (const i64 rows : {i64{1} << 10, i64{1} << 20, i64{1} << 27, i64{1} << 33}) {
    for (i64 budget = std::max<i64>(rows / 16, 4 << 20); budget < i64{64} << 30; budget += budget / 3) {
      for (const Placement& input : {placements::pinned_copy, placements::pinned_direct}) {
        const Case c = make_case("sort", "auto",
                                 {{"rows", rows}, {"key_bytes", i64{8}}, {"device_memory_limit", budget}},
                                 {{"input", input}});
        EXPECT_LE(memory_needs(c).device, budget) << rows;
      }
    }
  }
}

TEST(SpillingSort, KeepsToItsBudget) {
  OPSWEEP_NEEDS_GPU();
  constexpr i64 kBudget = 4 << 20;
  for (const Placement& input : {placements::pinned_copy, placements::pinned_direct}) {
    for (const Settings& shape : {Settings{{"key_bytes", i64{8}}},
                                  {{"distinct_keys", i64{2}}, {"payload_bytes", i64{0}}},
                                  {{"keys", "reversed"}},
                                  {{"zipf", 1.5}}}) {
      const Outcome outcome = run_case(make_case(
          "sort", "auto", shape + Settings{{"rows", i64{1'200'001}}, {"device_memory_limit", kBudget}},
          {{"input", input}}));
      ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
      EXPECT_EQ(outcome.details.at("algorithm"), "spilling");
      EXPECT_LE(std::stoll(outcome.details.at("peak_device_bytes")), kBudget);
    }
  }
}

TEST(SortOutput, GoesToTheHostOnlyIfItIsNotPlacedAndDoesNotFit) {
  const auto output = [](i64 budget, const Placements& placed) {
    return make_case("sort", "auto", {{"rows", i64{1} << 20}, {"device_memory_limit", budget}}, placed)
        .placement("output");
  };
  EXPECT_EQ(output(8 << 20, {}), placements::pinned_direct);
  EXPECT_EQ(output(64 << 20, {}), placements::device);
  EXPECT_EQ(output(8 << 20, {{"output", placements::device}}), placements::device);
}

TEST(SortOutput, IsRefusedIfAKeyFallsBetweenTwoPieces) {
  std::vector<i32> keys(1 << 19, 7);
  std::fill(keys.begin() + (1 << 18), keys.end(), 6);
  EXPECT_THAT([&] { return observe_sorted(std::span(keys), std::span<NoPayload>()); },
              ::testing::ThrowsMessage<CaseFailure>(::testing::HasSubstr("row 262144")));
}

TEST(MergeRounds, TakeEveryRowInOrderAndWithinTheirRoom) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<i32> keys;
    std::vector<RowRange> pieces(1 + random() % 9);
    const u32 distinct = 1 + random() % 500;
    for (RowRange& piece : pieces) {
      piece = {keys.size(), keys.size() + 1 + random() % 400};
      std::generate_n(std::back_inserter(keys), piece.size(),
                      [&] { return static_cast<i32>(random() % distinct) - 9; });
      std::sort(&keys[piece.begin], keys.data() + piece.end);
    }
    const u64 room = pieces.size() + random() % 600;
    MergeRounds<i32> rounds(keys, pieces, room);
    std::vector<i32> merged;
    while (merged.size() < keys.size()) {
      const auto first = static_cast<i64>(merged.size());
      for (const RowRange& range : rounds.next())
        merged.insert(merged.end(), keys.data() + range.begin, keys.data() + range.end);
      ASSERT_THAT(merged.size() - first, ::testing::AllOf(::testing::Gt(0), ::testing::Le(room)));
      std::sort(merged.begin() + first, merged.end());
    }
    std::ranges::sort(keys);
    ASSERT_EQ(merged, keys);
  }
}

}  // namespace
}  // namespace opsweep::testing
