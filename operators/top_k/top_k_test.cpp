#include "operators/common/sampling.hpp"
#include "operators/top_k/arguments.hpp"
#include "tests/support/key_shapes.hpp"

namespace opsweep::testing {
namespace {

class TopK : public VariantTest {};
INSTANTIATE_TEST_SUITE_P(, TopK, ::testing::Values("auto", "cub", "cpu"), variant_name);

TEST_P(TopK, GivesTheKthKeyAndTheSum) {
  const auto answers = [](i64 k) {
    return run_case(make_case("top_k", GetParam(), {{"key", inline_column({5, -3, 9, 5, 5})}, {"k", k}}))
        .answers;
  };
  EXPECT_EQ(answers(2), (Answers{{"kth", "5"}, {"sum", "14"}}));
  EXPECT_EQ(answers(99), (Answers{{"kth", "-3"}, {"sum", "21"}}));
}

TEST_P(TopK, IsRightAtEdgeSizes) {
  for (const i64 width : {4, 8}) {
    const i64 tile = kSearchThreads * kTopKRowsPerThread<i32> * 4 / width;
    for (const i64 rows : {i64{0}, i64{1}, tile - 1, tile, tile + 1}) {
      for (const i64 k : {i64{1}, tile - 2, tile + 1})
        EXPECT_TRUE(
            verifies(make_case("top_k", GetParam(), {{"rows", rows}, {"key_bytes", width}, {"k", k}})));
    }
  }
}

TEST_P(TopK, IsRightForKeysOfAnyShape) {
  // The CPU makes histograms only of many rows. On the GPU, each placement here has a method of its own.
  const i64 rows = GetParam() == "cpu" ? 600'001 : 100'003;
  std::vector<Placement> inputs{placements::device};
  if (GetParam() == "auto") inputs.insert(inputs.end(), {placements::pinned_direct, placements::pinned_copy});
  for (const i64 width : {4, 8}) {
    std::vector<Settings> shapes{{{"rows", rows}}};
    for (const Settings& shape : generated_shapes()) shapes.push_back(shape + shapes.front());
    for (const Value& keys : awkward_columns(width, rows)) shapes.push_back({{"key", keys}});
    for (const Settings& shape : shapes) {
      for (const i64 k : {i64{7}, width == 4 ? rows / 3 : rows - 1}) {
        const Settings settings =
            shape +
            Settings{{"key_bytes", width}, {"k", k}, {"chunk_bytes", i64{50'000}}, {"repetitions", i64{1}}};
        for (const Placement& input : inputs)
          EXPECT_TRUE(verifies(make_case("top_k", GetParam(), settings, {{"input", input}})));
      }
    }
  }
}

TEST(AutoTopK, IsRightIfItsSampleMisleadsIt) {
  OPSWEEP_NEEDS_GPU();
  constexpr u64 kRows = 1 << 17;
  constexpr u64 kStride = 16;
  for (const i64 sampled_key : {-1, 1 << 20}) {
    std::vector<i64> keys(kRows);
    for (u64 row = 0; row < kRows; ++row) keys[row] = static_cast<i64>(row * 7919 % kRows);
    for (u64 i = 0; i < kRows / kStride; ++i) keys[stratified_row(i, kStride)] = sampled_key;
    EXPECT_TRUE(verifies(make_case("top_k", "auto", {{"key", inline_column(keys)}, {"k", i64{20'000}}},
                                   {{"input", placements::pinned_direct}})));
  }
}

TEST(AutoTopK, StreamsWithinASmallBudget) {
  const Case c = make_case(
      "top_k", "auto", {{"rows", i64{1} << 33}, {"k", i64{65'536}}, {"device_memory_limit", i64{64} << 20}},
      {{"input", placements::pinned_copy}});
  EXPECT_EQ(planned_details(c).at("algorithm"), "streaming");
  EXPECT_LE(memory_needs(c).device, 64 << 20);
}

}  // namespace
}  // namespace opsweep::testing
