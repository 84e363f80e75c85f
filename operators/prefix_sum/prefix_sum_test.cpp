#include <limits>

#include "tests/support/cases.hpp"

namespace opsweep::testing {
namespace {

class PrefixSum : public VariantTest {
 protected:
  static std::string last(i64 width, std::vector<i64> values) {
    const Outcome outcome = run_case(make_case(
        "prefix_sum", GetParam(), {{"value_bytes", width}, {"column", inline_column(std::move(values))}}));
    return outcome.status == Status::ok ? outcome.answers.at("last") : outcome.message;
  }
};
INSTANTIATE_TEST_SUITE_P(, PrefixSum, ::testing::Values("auto", "cub", "cpu"), variant_name);

TEST_P(PrefixSum, LeavesOutEachRowsOwnValue) {
  EXPECT_EQ(last(4, {3, 1, -9, 100}), "-5");
  EXPECT_EQ(last(8, {7}), "0");
}

TEST_P(PrefixSum, WrapsAtTheWidthOfItsInput) {
  EXPECT_EQ(last(4, {2147483647, 1, 0}), "-2147483648");
  EXPECT_EQ(last(8, {2147483647, 1, 0}), "2147483648");
  EXPECT_EQ(last(8, {std::numeric_limits<i64>::max(), 2, 0}), "-9223372036854775807");
}

TEST_P(PrefixSum, IsRightAtEdgeSizes) {
  for (const i64 width : {4, 8}) {
    for (const i64 rows : {0, 1, 4095, 8192, 8193, 300'007}) {
      const Case c = make_case("prefix_sum", GetParam(), {{"rows", rows}, {"value_bytes", width}});
      EXPECT_TRUE(verifies(c));
      EXPECT_TRUE(verifies(c, portable_modules()));
    }
  }
}

TEST(PrefixSumChain, HoldsWithOneBlockAndWithMoreThanAreResident) {
  OPSWEEP_NEEDS_GPU();
  for (const i64 grid : {1, 3, 100'000}) {
    EXPECT_TRUE(verifies(
        make_case("prefix_sum", "auto",
                  {{"rows", i64{1} << 23}, {"value_bytes", i64{8}}, {"block", i64{128}}, {"grid", grid}})));
  }
}

}  // namespace
}  // namespace opsweep::testing
