#include <limits>

#include "tests/support/cases.hpp"

namespace opsweep::testing {
namespace {

constexpr std::array kOutputs{"sum", "bitmap", "values", "values_unordered", "row_ids"};
constexpr std::array<i64, 4> kWidths{1, 2, 4, 8};

class Scan : public VariantTest {
 protected:
  /// Every output must give these answers.
  static void expect(const Answers& answers, i64 width, const std::vector<i64>& values, i64 low, i64 high) {
    for (const char* output : kOutputs) {
      const Outcome outcome = run_case(make_case("scan", GetParam(),
                                                 {{"value_bytes", width},
                                                  {"column", inline_column(values)},
                                                  {"low", low},
                                                  {"high", high},
                                                  {"output", output}}));
      EXPECT_EQ(outcome.answers, answers) << output << ", " << width << " bytes: " << outcome.message;
    }
  }
};
INSTANTIATE_TEST_SUITE_P(, Scan, ::testing::Values("predicated", "branching", "cub", "cpu"), variant_name);

TEST_P(Scan, KeepsBothBounds) {
  for (const i64 width : kWidths) expect(totals(3, 7), width, {-3, -2, 0, 9, 10}, -2, 9);
}

TEST_P(Scan, SumsPastTheWidthOfItsValuesAndWrapsAt64Bits) {
  constexpr i64 kMax = std::numeric_limits<i64>::max();
  expect(totals(3, -6442450944), 4, {-2147483648, -2147483648, -2147483648}, -kMax, 0);
  expect(totals(2, -kMax), 8, {kMax, 2}, 0, kMax);
}

TEST_P(Scan, KeepsNothingWhenTheBoundsLieOutsideTheWidthOrCross) {
  expect(totals(0, 0), 4, {2147483647, 0, 1}, i64{1} << 32, i64{1} << 33);
  expect(totals(0, 0), 1, {127, 0, 1}, 128, 300);
  expect(totals(0, 0), 4, {4, 5, 6}, 6, 4);
}

TEST_P(Scan, ComparesEveryByteValueWithItsSign) {
  std::vector<i64> values;
  for (i64 value = -128; value < 128; ++value) values.push_back(value);
  for (const auto& [low, high] :
       {std::pair<i64, i64>{-128, 127}, {-128, -128}, {127, 127}, {-100, -1}, {0, 5}, {-7, 90}}) {
    expect(totals(high - low + 1, (low + high) * (high - low + 1) / 2), 1, values, low, high);
  }
}

TEST_P(Scan, FindsExactlyTheSelectedShareAtEdgeSizes) {
  for (const i64 width : kWidths) {
    const i64 tile = (32 << 10) / width;
    for (const i64 rows : {i64{0}, i64{1}, tile - 1, tile + 1, 7 * tile + 3}) {
      for (const char* output : kOutputs) {
        const Outcome outcome = run_case(
            make_case("scan", GetParam(),
                      {{"rows", rows}, {"value_bytes", width}, {"selectivity", 0.25}, {"output", output}}));
        ASSERT_EQ(outcome.status, Status::ok) << output << ", " << rows << " rows: " << outcome.message;
        EXPECT_EQ(outcome.answers.at("matches"), std::to_string((rows + 2) / 4));
      }
    }
  }
}

TEST_P(Scan, TakesClusteredMatchesAndFullTiles) {
  for (const i64 width : kWidths) {
    for (const char* output : kOutputs) {
      const Case c = make_case(
          "scan", GetParam(),
          {{"rows", i64{100'003}}, {"value_bytes", width}, {"spread", "clustered"}, {"output", output}});
      EXPECT_TRUE(verifies(c));
      EXPECT_TRUE(verifies(c, portable_modules()));
    }
  }
}

TEST(ScanInOrder, HoldsWithOneBlockAndWithMoreThanAreResident) {
  OPSWEEP_NEEDS_GPU();
  for (const i64 grid : {1, 3, 100'000}) {
    EXPECT_TRUE(verifies(make_case("scan", "auto",
                                   {{"rows", i64{1} << 23},
                                    {"value_bytes", i64{8}},
                                    {"output", "row_ids"},
                                    {"block", i64{128}},
                                    {"grid", grid}})));
  }
}

TEST(ScanSettings, RefuseBoundsWithoutAColumnAndTheReverse) {
  EXPECT_THROW(make_case("scan", "cpu", {{"low", i64{1}}, {"high", i64{2}}}), SettingError);
  EXPECT_THROW(make_case("scan", "cpu", {{"column", inline_column({1})}}), SettingError);
}

}  // namespace
}  // namespace opsweep::testing
