#include <limits>

#include "operators/scan/arguments.hpp"
#include "tests/support/cases.hpp"

namespace opsweep::testing {
namespace {

class Scan : public VariantTest {
 protected:
  static Answers answers(i64 width, std::vector<i64> values, i64 low, i64 high) {
    return run_case(make_case("scan", GetParam(),
                              {{"value_bytes", width},
                               {"column", inline_column(std::move(values))},
                               {"low", low},
                               {"high", high}}))
        .answers;
  }
};
INSTANTIATE_TEST_SUITE_P(, Scan, ::testing::Values("auto", "cub", "cpu"), variant_name);

Answers totals(const char* matches, const char* sum) { return {{"matches", matches}, {"sum", sum}}; }

TEST_P(Scan, KeepsBothBounds) { EXPECT_EQ(answers(4, {-3, -2, 0, 9, 10}, -2, 9), totals("3", "7")); }

TEST_P(Scan, SumsPastTheWidthOfItsValuesAndWrapsAt64Bits) {
  constexpr i64 kMax = std::numeric_limits<i64>::max();
  EXPECT_EQ(answers(4, {-2147483648, -2147483648, -2147483648}, -kMax, 0), totals("3", "-6442450944"));
  EXPECT_EQ(answers(8, {kMax, 2}, 0, kMax), totals("2", "-9223372036854775807"));
}

TEST_P(Scan, KeepsNothingWhenTheBoundsLieOutsideTheWidthOrCross) {
  EXPECT_EQ(answers(4, {2147483647, 0, 1}, i64{1} << 32, i64{1} << 33), totals("0", "0"));
  EXPECT_EQ(answers(4, {4, 5, 6}, 6, 4), totals("0", "0"));
}

TEST_P(Scan, FindsExactlyTheSelectedShareAtEdgeSizes) {
  for (const auto& [width, tile] : {std::pair<i64, i64>{4, kScanTileRows<i32>}, {8, kScanTileRows<i64>}}) {
    for (const i64 rows : {i64{0}, i64{1}, tile - 1, tile, tile + 1, 70 * tile + 3}) {
      const Outcome outcome = run_case(
          make_case("scan", GetParam(), {{"rows", rows}, {"value_bytes", width}, {"selectivity", 0.25}}));
      ASSERT_EQ(outcome.status, Status::ok) << rows << " rows: " << outcome.message;
      EXPECT_EQ(outcome.answers.at("matches"), std::to_string((rows + 2) / 4));
    }
  }
}

TEST(ScanSettings, RefuseBoundsWithoutAColumnAndTheReverse) {
  EXPECT_THROW(make_case("scan", "cpu", {{"low", i64{1}}, {"high", i64{2}}}), SettingError);
  EXPECT_THROW(make_case("scan", "cpu", {{"column", inline_column({1})}}), SettingError);
}

}  // namespace
}  // namespace opsweep::testing
