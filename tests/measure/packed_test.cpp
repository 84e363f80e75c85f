// Packed columns, for the variants that read them and for those that have them decoded.
#include <gmock/gmock.h>

#include "tests/support/key_shapes.hpp"
#include "tests/support/packed_values.hpp"
#include "tests/support/user_files.hpp"

namespace opsweep::testing {
namespace {

class PackedScan : public VariantTest {};
INSTANTIATE_TEST_SUITE_P(, PackedScan, ::testing::Values("predicated", "branching", "cub", "cpu"),
                         variant_name);

TEST_P(PackedScan, ReadsBlocksOfEveryWidth) {
  constexpr i64 kMax = std::numeric_limits<i64>::max();
  for (const i64 bytes : {1, 2, 4, 8}) {
    const std::vector<i64> values = blocks_of_every_width(static_cast<int>(bytes), 8 * bytes);
    const Settings given{{"value_bytes", bytes}, {"column", inline_column(values)}, {"encoding", "packed"}};
    const i64 inside = values[5 * kPackedBlockRows + 2];
    for (const auto& [low, high] :
         {std::pair{-kMax - 1, kMax}, {-3, 70'000}, {inside, inside}, {inside, kMax}, {1, 0}}) {
      for (const char* output : {"sum", "bitmap", "values", "values_unordered", "row_ids"}) {
        const Case c =
            make_case("scan", GetParam(), given + Settings{{"low", low}, {"high", high}, {"output", output}});
        EXPECT_TRUE(verifies(c, low == -3 ? portable_modules() : modules()));
      }
    }
  }
}

TEST_P(PackedScan, StoresOnlyTheBitsThatTheValuesSpanAtEdgeSizes) {
  for (const i64 bits : {1, 8, 13, 20, 32}) {
    for (const i64 rows : {0, 1, 1023, 4097, 100'000}) {
      const Outcome outcome = run_case(
          make_case("scan", GetParam(),
                    {{"rows", rows}, {"value_bits", bits}, {"selectivity", 0.25}, {"encoding", "packed"}}));
      ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
      EXPECT_EQ(outcome.answers.at("matches"), std::to_string((rows + 2) / 4));
      EXPECT_EQ(outcome.input_bytes, 4 * rows);
      EXPECT_NEAR(outcome.stored_bytes.value(), rows * bits / 8.0, 1000);
    }
  }
}

TEST(PackedColumns, CrossInChunksOfUnequalSizesFromEveryPlacement) {
  OPSWEEP_NEEDS_GPU();
  write_npy("widths.npy", "<i8", "(" + std::to_string(66 * kPackedBlockRows - 1027) + ",)",
            blocks_of_every_width(8, 64));
  EXPECT_TRUE(
      all_verify(read_benchmark("operator: scan, variant: [auto, cub], column: widths.npy, low: -70000, "
                                "high: 2^62, encoding: packed, reuse: [1, 2], "
                                "chunk_bytes: [256, 100000], placement: [device, pinned, pinned+copy, host, "
                                "host+staged, host+register, unified, "
                                "unified+prefetch, hybrid]")));
}

TEST(PackedColumns, AreDecodedForEveryCpuVariant) {
  for (const char* keys :
       {"operator: join, variant: [cpu, cpu_radix], build_rows: 99, probe_rows: 9k, build_payloads: [1, 3]",
        "operator: group_by, variant: cpu, rows: 9000", "operator: sort, variant: cpu, rows: 9000",
        "operator: tpch_q6, variant: cpu, scale_factor: 0.002",
        "operator: query, variant: cpu, query: ssb/q4.2, scale_factor: 0.01"})
    EXPECT_TRUE(all_verify(read_benchmark(std::string(keys) + ", encoding: packed")));
}

TEST(PackedColumns, AreDecodedWithinTheBudget) {
  OPSWEEP_NEEDS_GPU();
  const Outcome outcome = run_benchmark(
      "operator: join, build_rows: 1000, probe_rows: 2^22, keys: dense, encoding: packed, "
      "device_memory_limit: 26MiB");
  ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
  EXPECT_GT(outcome.input_bytes, 32 << 20);
  EXPECT_GT(std::stod(outcome.details.at("decode_ms")), 0);
}

TEST(PackedColumns, AreRefusedWhereNoColumnIsRead) {
  const Outcome outcome = run_benchmark("operator: copy, variant: cpu, bytes: 1024, encoding: packed");
  EXPECT_EQ(outcome.status, Status::unsupported);
  EXPECT_THAT(outcome.message, ::testing::HasSubstr("reads no column of input"));
}

}  // namespace
}  // namespace opsweep::testing
