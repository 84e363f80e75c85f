#include <algorithm>

#include "harness/relation/column_values.hpp"
#include "operators/tpch_q6/lineitem.hpp"
#include "tests/support/cases.hpp"

namespace opsweep::testing {
namespace {

using LineItem = std::array<i64, 4>;

Value lineitem(const std::vector<LineItem>& rows, const std::vector<int>& scales = {0, 2, 0, 2}) {
  TableSource table{.label = "lineitem"};
  for (const Q6Column column : {kShipDate, kDiscount, kQuantity, kPrice}) {
    std::vector<i64> values(rows.size());
    std::ranges::transform(rows, values.begin(), [&](const LineItem& row) { return row[column]; });
    table.columns.emplace_back(ColumnSource::from_values(values)).type.scale = scales[column];
  }
  return std::make_shared<const TableSource>(table);
}

class TpchQ6 : public VariantTest {
 protected:
  static Answers answers(const Value& table) {
    return run_case(make_case("tpch_q6", GetParam(), {{"lineitem", table}})).answers;
  }
};
INSTANTIATE_TEST_SUITE_P(, TpchQ6, ::testing::Values("branching", "predicated", "cpu"), variant_name);

Answers revenue_of(const char* matches, const char* revenue) {
  return {{"matches", matches}, {"revenue", revenue}};
}

TEST_P(TpchQ6, KeepsEachBoundAsTheQueryHasIt) {
  EXPECT_EQ(answers(lineitem({{8766, 5, 23, 1001},
                              {9130, 7, 1, 2147483647},
                              {8765, 6, 1, 1},
                              {9131, 6, 1, 1},
                              {9000, 4, 1, 1},
                              {9000, 8, 1, 1},
                              {9000, 6, 24, 1}})),
            revenue_of("2", "1503239.0534"));
}

TEST_P(TpchQ6, FollowsTheScalesOfImportedColumns) {
  EXPECT_EQ(
      answers(lineitem({{9000, 50, 2399, -3}, {9000, 49, 100, 1}, {9000, 71, 100, 1}, {9000, 60, 2400, 1}},
                       {0, 3, 2, 2})),
      revenue_of("1", "-0.00150"));
  EXPECT_EQ(answers(lineitem({{9000, 0, 1, 5}, {9000, 1, 1, 5}}, {0, 1, 0, 0})), revenue_of("0", "0.0000"));
}

TEST_P(TpchQ6, SelectsTheSpecifiedShareOfGeneratedRows) {
  const Case c = make_case("tpch_q6", GetParam(), {{"scale_factor", 0.1}});
  const Outcome outcome = run_case(c, portable_modules());
  ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
  EXPECT_NEAR(std::stod(outcome.answers.at("matches")), 600'000 * (365.0 / 2406) * (3.0 / 11) * (23.0 / 50),
              500);
  // A tenth of scale factor 1's revenue.
  EXPECT_NEAR(std::stod(outcome.answers.at("revenue")), 12.3e6, 0.6e6);
}

TEST(GeneratedLineitem, PricesEachRowByItsQuantity) {
  const std::vector<Column> table = lineitem_of(make_case("tpch_q6", "cpu"));
  const ColumnValues quantities(table[kQuantity]);
  const ColumnValues prices(table[kPrice]);
  for (u64 row = 0; row < 1000; ++row) {
    ASSERT_EQ(prices[row] % quantities[row], 0);
    ASSERT_GE(prices[row] / quantities[row], 90'000);
    ASSERT_LE(prices[row] / quantities[row], 209'900);
  }
}

TEST(TpchQ6Settings, RefuseWhatTheQueryCannotTake) {
  EXPECT_THROW(make_case("tpch_q6", "cpu", {{"lineitem", lineitem({{1, 1, 1, 1}})}, {"scale_factor", 1.0}}),
               SettingError);
  EXPECT_THROW(make_case("tpch_q6", "cpu", {{"lineitem", lineitem({{1, 1, 1, i64{1} << 31}})}}),
               SettingError);
  EXPECT_THROW(make_case("tpch_q6", "cpu", {{"lineitem", lineitem({{1, 1, 1, 1}}, {0, 7, 0, 2})}}),
               SettingError);
}

}  // namespace
}  // namespace opsweep::testing
