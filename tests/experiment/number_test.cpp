#include "harness/yaml/number.hpp"

#include <gtest/gtest.h>

#include "harness/core/nearest_word.hpp"
#include "tests/experiment/sample_experiments.hpp"
#include "tests/support/property.hpp"

namespace opsweep::samples {
namespace {

using Table = std::vector<std::pair<std::string, std::string>>;

std::string value_of(const std::string& key, const std::string& text) {
  return listed(one("filter", {key + ": " + text}), {key});
}

std::string refusal_of(const std::string& key, const std::string& text) {
  return refusal(one("filter", {key + ": " + text}));
}

TEST(Numbers, EverySpellingOfAnIntegerIsExact) {
  for (const auto& [text, value] : Table{{"0100", "100"},
                                         {"089", "89"},
                                         {"1_000_000", "1000000"},
                                         {"1e6", "1000000"},
                                         {"2.5E+3", "2500"},
                                         {"2^20", "1048576"},
                                         {"10^18", "1000000000000000000"},
                                         {"128M", "128000000"},
                                         {"1.001k", "1001"},
                                         {"16Mi", "16777216"},
                                         {"4GiB", "4294967296"},
                                         {"1.5 gb", "1500000000"},
                                         {"0x1F", "31"},
                                         {"+7", "7"},
                                         {"64.0", "64"},
                                         {"'12'", "12"},
                                         {"9007199254740993", "9007199254740993"},
                                         {"9.007199254740993e15", "9007199254740993"},
                                         {"9223372036854775807", "9223372036854775807"},
                                         {"-2^63", "-9223372036854775808"}}) {
    EXPECT_EQ(value_of("low", text), value) << text;
  }
  EXPECT_EQ(listed(one("filter", {"placement: host", "chunk_bytes: 512B"}), {"chunk_bytes"}), "512");
}

TEST(Numbers, RealsAndDurationsTakeTheirOwnUnits) {
  EXPECT_EQ(value_of("selectivity", "[10%, 0.7 %, .25, 1e-3, 2^-4, 1, -0.0]"),
            "0.1 0.007 0.25 0.001 0.0625 1 0");
  EXPECT_EQ(value_of("timeout", "[55m, 1.5h, 250ms, 90, 2 min, 7S]"), "3300 5400 0.25 90 120 7");
}

TEST(Numbers, WhatIsAmbiguousOrInexactIsRefusedWithItsCause) {
  for (const auto& [text, cause] : Table{{"1,000", "thousands separator"},
                                         {"1.000", "thousands separator"},
                                         {"1B", "billions"},
                                         {"1.5", "not a whole number"},
                                         {"1e-1", "not a whole number"},
                                         {"50%", "not a whole number"},
                                         {"1 000", "not a whole number"},
                                         {"1__0", "not a whole number"},
                                         {"2**10", "2^20"},
                                         {"2^20+1", "not a whole number"},
                                         {"true", "not a whole number"},
                                         {"2^63", "64-bit"},
                                         {"-9223372036854775809", "64-bit"},
                                         {"7^400", "64-bit"},
                                         {"1e99999999999", "exponent"},
                                         {std::string(60, '9'), "too many digits"},
                                         {"", "has no value"}}) {
    EXPECT_MENTIONS(refusal_of("low", text), cause);
  }
  EXPECT_MENTIONS(refusal_of("selectivity", "0,5"), "decimal comma");
  EXPECT_MENTIONS(refusal_of("selectivity", ".nan"), "not a number");
  EXPECT_MENTIONS(refusal_of("selectivity", "1e-400"), "floating-point");
  EXPECT_MENTIONS(refusal_of("timeout", "1h30m"), "not a duration");
}

TEST(Numbers, ACommaThatMayBelongToANumberDoesNotSplitIt) {
  for (const char* list : {"[1,000]", "[65,536]", "[524,288]", "[-1,500, 2]", "[1,000,2,000]", "[1,500M]",
                           "{from: 1,000, to: 2,000, step: 1}"}) {
    EXPECT_MENTIONS(refusal_of("low", list), "comma");
  }
  EXPECT_MENTIONS(refusal_of("skew", "[0,5]"), "comma");
  EXPECT_MENTIONS(refusal_of("skew", "[0,5, 1,5]"), "comma");
  EXPECT_MENTIONS(refusal_of("column", "{values: [1,000, 2]}"), "comma");
  EXPECT_MENTIONS(refusal("benchmarks: [{operator: filter, rows: 1,000}]"), "`rows: 1,000`");
}

TEST(Numbers, ListsWithoutSpacesAreReadWhereTheyAreClear) {
  EXPECT_EQ(value_of("rows", "[1,2,4]"), "1 2 4");
  EXPECT_EQ(value_of("rows", "[10,100,1000]"), "10 100 1000");
  EXPECT_EQ(value_of("rows", "[128,256,512]"), "128 256 512");
  EXPECT_EQ(value_of("skew", "[0,0.5]"), "0 0.5");
}

TEST(Numbers, AValueOutOfRangeIsRefusedWithTheLimit) {
  EXPECT_MENTIONS(refusal_of("selectivity", "50"), "`selectivity: 50`: out of range; the most is 1");
  EXPECT_MENTIONS(refusal_of("repetitions", "0"), "the least is 1");
  EXPECT_MENTIONS(refusal_of("value_bytes", "3"), "choose from 1, 2, 4, 8");
  EXPECT_MENTIONS(refusal_of("threads", "aotu"), "did you mean `auto`");
  EXPECT_MENTIONS(refusal_of("chunk_bytes", "255"), "the least is 256");
}

TEST(Ranges, IncludeTheEndOnlyIfTheyLandOnIt) {
  EXPECT_EQ(value_of("rows", "{from: 2^4, to: 2^8, times: 4}"), "16 64 256");
  EXPECT_EQ(value_of("rows", "{from: 0, to: 1k, step: 400}"), "0 400 800");
  EXPECT_EQ(value_of("rows", "[0, {from: 4, to: 9, times: 1.5}]"), "0 4 6 9");
  EXPECT_EQ(value_of("rows", "{from: 2^62, to: 9223372036854775807, times: 2}"), "4611686018427387904");
  EXPECT_EQ(value_of("low", "{from: -2^63, to: 2^62, step: 2^63}"), "-9223372036854775808 0");
}

TEST(Ranges, OfRealsDoNotDrift) {
  EXPECT_EQ(value_of("selectivity", "{from: 0, to: 0.7, step: 0.1}"), "0 0.1 0.2 0.3 0.4 0.5 0.6 0.7");
  EXPECT_EQ(value_of("selectivity", "{from: 0.07%, to: 70%, times: 10}"), "0.0007 0.007 0.07 0.7");
  EXPECT_EQ(read(one("filter", {"skew: {from: 1, to: 1000, times: 1.1}"})).cases.size(), 73U);
}

TEST(Ranges, ThatAreEmptyEndlessOrIncompleteAreRefused) {
  for (const auto& [range, cause] : Table{{"{from: 9, to: 1, step: 1}", "empty"},
                                          {"{from: 1, to: 9, step: 0}", "above 0"},
                                          {"{from: 1, to: 9, times: 1}", "above 1"},
                                          {"{from: 0, to: 9, times: 2}", "`from` must be above 0"},
                                          {"{from: 1, to: 9, times: 1.000000001}", "larger factor"},
                                          {"{from: 1, to: 9}", "either"},
                                          {"{from: 1, to: 9, step: 1, times: 2}", "either"},
                                          {"{from: 1, to: 9, stp: 1}", "did you mean `step`"},
                                          {"{from: 1, to: 9, times: 1.5}", "gives 1.5: not a whole number"},
                                          {"{from: 1, to: x, step: 1}", "`rows.to: x`"},
                                          {"{values: [1, 2]}", "plain list"}}) {
    EXPECT_MENTIONS(refusal_of("rows", range), cause);
  }
}

TEST(Numbers, AnyIntegerOrRealReadsBackFromItsText) {
  expect_property([](std::int64_t integer, double real) {
    RC_ASSERT(reader::parse_number(to_text(integer), reader::Quantity::count).to_integer().value() ==
              integer);
    RC_ASSERT(reader::parse_number(to_text(real), reader::Quantity::real).to_real().value() == real);
  });
}

TEST(Ranges, GiveTheSameCasesAsTheirValuesListed) {
  expect_property([](std::uint8_t from, std::uint8_t gap, std::uint8_t length) {
    const auto thousandths = [](int value) { return std::to_string(value) + "e-3"; };
    const int to = from + length;
    std::string list;
    for (int value = from; value <= to; value += gap + 1) {
      list += thousandths(value) + ", ";
    }
    const std::string range =
        "{from: " + thousandths(from) + ", to: " + thousandths(to) + ", step: " + thousandths(gap + 1) + "}";
    RC_ASSERT(value_of("skew", range) == value_of("skew", "[" + list + "]"));
  });
}

TEST(NearestWord, SeesThroughSlipsCaseAndShortening) {
  const std::vector<std::string> words{"auto", "radix", "linear_probing", "cpu"};
  EXPECT_EQ(nearest_word("RAIDX", words), "radix");
  EXPECT_EQ(nearest_word("linear", words), "linear_probing");
  EXPECT_EQ(nearest_word("gpu", words), "cpu");
}

TEST(NearestWord, IsSuggestedOnlyIfItIsClose) {
  EXPECT_EQ(suggest("sort", {"copy", "scan"}), "choose from copy, scan");
  EXPECT_EQ(suggest("cpoy", {"copy", "scan"}), "did you mean `copy`? Choose from copy, scan");
  EXPECT_EQ(nearest_word("n", {"k"}), "");
  EXPECT_EQ(nearest_word("placement.output", {"placement.probe"}), "");
  EXPECT_EQ(nearest_word("cpu", {}), "");
}

}  // namespace
}  // namespace opsweep::samples
