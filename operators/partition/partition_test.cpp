#include "operators/common/partitioner/arguments.hpp"
#include "tests/support/cases.hpp"

namespace opsweep::testing {
namespace {

class Partition : public VariantTest {};
INSTANTIATE_TEST_SUITE_P(, Partition, ::testing::Values("direct", "reorder", "write_combining", "cub", "cpu"),
                         variant_name);

TEST_P(Partition, IsRightAtEdgeSizes) {
  for (const i64 width : {4, 8}) {
    const i64 tile = kMaxScatterThreads * kScatterRowsPerThread<Pair<i32>> * 4 / width;
    for (const i64 rows : {i64{0}, i64{1}, tile - 1, tile, tile + 1}) {
      EXPECT_TRUE(verifies(make_case("partition", GetParam(), {{"rows", rows}, {"key_bytes", width}})));
    }
  }
}

TEST_P(Partition, IsRightAtEveryFanoutByKeyAndByHash) {
  for (i64 bits = 1; bits <= 16; ++bits) {
    EXPECT_TRUE(verifies(make_case("partition", GetParam(),
                                   {{"rows", i64{100'003}},
                                    {"fanout", i64{1} << bits},
                                    {"key_bytes", i64{bits % 3 == 0 ? 8 : 4}},
                                    {"by", bits % 2 == 0 ? "hash" : "key"}})));
  }
}

TEST_P(Partition, IsRightForLargeSkewedInputs) {
  for (const i64 fanout : {8, 2048, 16384}) {
    for (const i64 width : {4, 8}) {
      EXPECT_TRUE(verifies(
          make_case("partition", GetParam(),
                    {{"rows", i64{2'500'001}}, {"fanout", fanout}, {"key_bytes", width}, {"zipf", 1.3}})));
    }
  }
}

TEST(PartitionOnASmallerGpu, IsRightWithThePortableModules) {
  OPSWEEP_NEEDS_GPU();
  for (const char* variant : {"direct", "reorder", "write_combining"}) {
    for (const i64 fanout : {4, 65536}) {
      EXPECT_TRUE(verifies(
          make_case("partition", variant,
                    {{"rows", i64{300'007}}, {"fanout", fanout}, {"shared_memory_limit", i64{48 << 10}}}),
          portable_modules()));
    }
  }
}

TEST(PartitionAuto, CombinesWritesAndTakesASecondPassOnlyForAWideFanout) {
  const auto plan = [](i64 fanout) {
    const Details details = planned_details(make_case("partition", "auto", {{"fanout", fanout}}));
    return details.at("scatter") + " " + details.at("passes");
  };
  EXPECT_EQ(plan(256), "write_combining 1");
  EXPECT_EQ(plan(65536), "write_combining 2");
}

TEST(PartitionAuto, LeavesManySmallPartitionsToCub) {
  const auto is_cub = [](i64 rows, i64 fanout) {
    return planned_details(make_case("partition", "auto", {{"rows", rows}, {"fanout", fanout}}))
        .contains("algorithm");
  };
  EXPECT_TRUE(is_cub(1 << 20, 1 << 16));
  EXPECT_FALSE(is_cub(1 << 25, 1 << 16));
  EXPECT_FALSE(is_cub(1 << 10, 1 << 8));
}

TEST(PartitionSettings, RefuseAFanoutThatIsNoPowerOfTwo) {
  EXPECT_THROW(make_case("partition", "cpu", {{"fanout", i64{100}}}), SettingError);
}

}  // namespace
}  // namespace opsweep::testing
