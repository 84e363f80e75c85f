// What the variants must get right whatever the plan. tests/cli holds the reference itself to DuckDB.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "ptx/hash.hpp"
#include "tests/support/packed_values.hpp"
#include "tests/support/user_files.hpp"

namespace opsweep::testing {
namespace {

using ::testing::HasSubstr;
using Formula = std::function<i64(i64 row)>;

/// Writes an imported folder of 8-byte integers. A catalog is read once, so each `folder` serves one test.
void write_table(const std::string& folder, const std::string& table, i64 rows,
                 const std::map<std::string, Formula>& columns) {
  nlohmann::json schema;
  for (const auto& [name, value_at] : columns) {
    std::vector<i64> values(rows);
    for (i64 row = 0; row < rows; ++row) values[row] = value_at(row);
    write_npy(fmt::format("{}/{}/{}.npy", folder, table, name), "<i8", fmt::format("({},)", rows), values);
    schema["columns"][name] = {{"scale", 0U}, {"rows", static_cast<u64>(rows)}};
  }
  write_user_file(fmt::format("{}/{}/columns.json", folder, table), schema.dump());
}

i64 itself(i64 row) { return row; }
i64 scattered(i64 row) { return static_cast<i64>(mixed_hash(row) >> 1); }

class Query : public VariantTest {
 protected:
  /// A folder of this test's own.
  const std::string tables =
      fmt::format("{}", ::testing::UnitTest::GetInstance()->current_test_info()->name());

  [[nodiscard]] Outcome run(const std::string& plan, const std::string& keys = "",
                            const std::string& subfolder = "") const {
    write_user_file("plan.yaml", plan);
    return run_benchmark(fmt::format("operator: query, variant: {}, query: plan.yaml, tables: {}, {}",
                                     GetParam(), tables + subfolder, keys));
  }

  [[nodiscard]] std::string answer(const std::string& plan, const std::string& subfolder = "") const {
    const Outcome outcome = run(plan, "", subfolder);
    return outcome.status == Status::ok ? outcome.answer_table : outcome.message;
  }
};
INSTANTIATE_TEST_SUITE_P(, Query, ::testing::Values("auto", "cpu"), variant_name);

TEST_P(Query, AnswersAtEdgeSizes) {
  for (const i64 rows : {0, 1, 31, 2049, 16'383, 16'384, 16'385}) {
    const std::string size = std::to_string(rows);
    write_table(tables + size, "fact", rows, {{"f", itself}});
    write_table(tables + size, "dim", rows, {{"d", [&](i64 row) { return rows - 1 - row; }}, {"v", itself}});
    const i64 kept = (rows + 19) / 20;
    EXPECT_EQ(answer(fmt::format("{{from: [fact, dim], where: [f = d, v < {}], select: [count(*) as n, "
                                 "sum(f + v) as s]}}",
                                 kept),
                     size),
              rows == 0 ? "n,s\n0,\n" : fmt::format("n,s\n{},{}\n", kept, kept * (rows - 1)));
  }
}

TEST_P(Query, JoinsAndGroupsKeysInAnyPattern) {
  constexpr i64 kRows = 300'007;
  constexpr i64 kKeys = 5000;
  const std::map<std::string, Formula> patterns{
      {"uniform", [](i64 row) { return scattered(row) % (2 * kKeys); }},
      {"sorted", [](i64 row) { return row * kKeys / kRows; }},
      {"clustered", [](i64 row) { return scattered(row / 3000) % kKeys; }},
      {"one_key", [](i64 /*row*/) { return 7; }}};
  for (const i64 stride : {1, 1 << 16}) {
    const std::string subfolder = std::to_string(stride);
    std::map<std::string, Formula> columns{{"amount", itself}};
    for (const auto& [name, key] : patterns) columns[name] = [=](i64 row) { return key(row) * stride; };
    write_table(tables + subfolder, "fact", kRows, columns);
    write_table(tables + subfolder, "dim", kKeys,
                {{"id", [&](i64 row) { return row * stride; }}, {"kind", [](i64 row) { return row % 50; }}});
    for (const auto& [name, key] : patterns) {
      const Outcome outcome =
          run(fmt::format("{{from: [fact, dim], where: [{0} = id, kind = 7], group_by: [{0}], select: [{0}, "
                          "min(amount), sum(amount)]}}",
                          name),
              "", subfolder);
      EXPECT_EQ(outcome.status, Status::ok) << name << ": " << outcome.message;
      EXPECT_NE(outcome.answers.at("rows"), "0");
    }
  }
}

TEST_P(Query, TakesEveryValueAsAKey) {
  const std::vector<i64> keys{std::numeric_limits<i64>::min(), -1, 0, 1, std::numeric_limits<i64>::max()};
  write_table(tables, "fact", 10, {{"f", [&](i64 row) { return keys[row % 5]; }}});
  write_table(tables, "dim", 5, {{"d", [&](i64 row) { return keys[row]; }}, {"v", itself}});
  EXPECT_EQ(answer("{from: [fact, dim], where: f = d, group_by: [f], select: [f, max(v) as v, sum(f) as s]}"),
            "f,v,s\n-9223372036854775808,0,-18446744073709551616\n-1,1,-2\n0,2,0\n1,3,2\n"
            "9223372036854775807,4,18446744073709551614\n");
}

TEST_P(Query, FindsRoomForMoreGroupsThanItExpected) {
  // Its range suggests that hardly a row passes the filter, but all except one do.
  write_table(tables, "fact", 200'000,
              {{"id", scattered}, {"x", [](i64 row) { return row == 0 ? 1 << 30 : 0; }}});
  const Outcome outcome = run("{from: fact, where: x = 0, group_by: [id], select: [id, count(*)]}");
  ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
  EXPECT_EQ(outcome.answers.at("rows"), "199999");
}

TEST_P(Query, KeepsTheFirstGroupsThoughTheyDifferOnlyInTheirLastDigits) {
  write_table(tables, "fact", 100'000,
              {{"id", itself}, {"x", [](i64 row) { return (i64{1} << 60) + row / 2; }}});
  EXPECT_EQ(answer("{from: fact, group_by: [id], select: [id], order_by: [sum(x) desc], limit: 3}"),
            "id\n99998\n99999\n99996\n");
}

TEST_P(Query, EndsAtAnOverflowOnlyInARowThatCounts) {
  write_table(tables, "fact", 3, {{"x", [](i64 row) { return row << 31; }}});
  const Outcome outcome = run("{from: fact, select: [sum(x * x)]}");
  EXPECT_EQ(outcome.status, Status::unsupported);
  EXPECT_THAT(outcome.message, HasSubstr("overflows 64 bits"));
  EXPECT_EQ(answer("{from: fact, where: x < 3000000000, select: [sum(x * x) as s]}"),
            "s\n4611686018427387904\n");
}

TEST_P(Query, DecodesPackedColumnsOfEveryWidthInTilesAndInBatches) {
  for (const u32 bits : {8, 16, 24, 32, 64}) {
    const std::vector<i64> values = blocks_of_every_width(8, bits);
    write_table(
        tables + std::to_string(bits), "fact", std::ssize(values),
        {{"x", [&](i64 row) { return values[row]; }}, {"f", [](i64 row) { return scattered(row) % 100; }}});
    for (const char* share : {"90", "1"}) {
      const Outcome outcome =
          run(fmt::format("{{from: fact, where: f < {}, select: [sum(x), min(x), max(x)]}}", share),
              "encoding: packed", std::to_string(bits));
      EXPECT_EQ(outcome.status, Status::ok) << bits << " bits: " << outcome.message;
    }
  }
}

const std::string star = "operator: query, scale_factor: 0.02, query: ssb/q4.2, ";

TEST(QueryOnGpu, ReadsEachTableAndColumnFromEveryPlacement) {
  OPSWEEP_NEEDS_GPU();
  std::vector<std::string_view> names(placements::all.size());
  std::ranges::transform(placements::all, names.begin(), &Placement::name);
  for (const char* key : {"placement", "placement.part", "placement.lineorder.lo_revenue"}) {
    EXPECT_TRUE(
        all_verify(read_benchmark(star + fmt::format("chunk_bytes: 20000, loading: [lazy, eager], {}: [{}]",
                                                     key, fmt::join(names, ", ")))));
  }
}

TEST(QueryOnGpu, GivesTheSameRowsWithOrWithoutQueues) {
  OPSWEEP_NEEDS_GPU();
  EXPECT_TRUE(
      all_verify(read_benchmark(star + "queue_below: [0, 0.1, 1], placement: [device, pinned+copy]")));
}

TEST(QueryOnGpu, ReadsPackedColumnsBesidePlainOnes) {
  OPSWEEP_NEEDS_GPU();
  EXPECT_TRUE(all_verify(read_benchmark(star + "encoding: packed, encoding.lineorder.lo_suppkey: [plain, "
                                               "packed], loading: [lazy, eager], chunk_bytes: 50000, "
                                               "placement: [device, pinned, pinned+copy, host+register], "
                                               "placement.lineorder.lo_revenue: [pinned, pinned+copy]")));
}

TEST(QueryOnGpu, StreamsATableThatIsLargerThanItsBudget) {
  OPSWEEP_NEEDS_GPU();
  const Outcome outcome = run_benchmark(
      "operator: query, scale_factor: 1, query: ssb/q4.1, placement.lineorder: pinned+copy, "
      "device_memory_limit: 32MiB");
  ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
  EXPECT_GT(outcome.input_bytes, 4 * (32 << 20));
}

TEST(QueryOnGpu, CountsOnlyTheBytesThatItCannotSkip) {
  OPSWEEP_NEEDS_GPU();
  const auto bytes_over_link = [](const std::string& keys) {
    return run_benchmark(star + keys).traffic.to_gpu;
  };
  constexpr u64 kNamedBytes = 120'000 * 6 * 4;
  EXPECT_EQ(bytes_over_link("placement.lineorder: pinned+copy"), kNamedBytes);
  EXPECT_EQ(bytes_over_link("placement.lineorder: pinned+direct, loading: eager"), kNamedBytes);
  EXPECT_LT(bytes_over_link("placement.lineorder: pinned+direct"), kNamedBytes * 2 / 3);
  EXPECT_LT(bytes_over_link("encoding: packed, placement.lineorder: pinned+direct"),
            bytes_over_link("encoding: packed, placement.lineorder: pinned+copy") * 2 / 3);
}

}  // namespace
}  // namespace opsweep::testing
