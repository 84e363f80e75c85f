#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "tests/experiment/sample_experiments.hpp"

namespace opsweep::samples {
namespace {

template <typename T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                char version = 1) {
  const std::string header =
      "{'descr': " + type + ", 'fortran_order': False, 'shape': " + shape + ", }    \n";
  std::string length(version == 1 ? 2 : 4, '\0');
  length[0] = static_cast<char>(header.size());
  return std::string("\x93NUMPY") + version + '\0' + length + header + data;
}

template <typename T>
std::vector<T> values_of(const std::string& column, const std::string& extra_line = "") {
  const Experiment experiment = read(one("filter", {"column: " + column, extra_line}));
  const ColumnSource& source = *experiment.cases.at(0).column("column");
  std::vector<T> values(source.rows);
  source.read(std::as_writable_bytes(std::span(values)), sizeof(T));
  return values;
}

std::string refusal_of(const std::string& column) { return refusal(one("filter", {"column: " + column})); }

std::string refusal_of_file(const std::string& content) {
  write_file("bad.npy", content);
  return refusal_of("bad.npy");
}

using Longs = std::vector<std::int64_t>;

TEST(ColumnStatistics, FindARepeatHoweverLateItComes) {
  const auto of = [](const Longs& values) {
    const Statistics found = ColumnSource::from_values(values).statistics();
    return std::tuple(found.min, found.max, found.is_unique);
  };
  EXPECT_EQ(of({}), std::tuple(0, 0, true));
  EXPECT_EQ(of({INT64_MAX, INT64_MIN}), std::tuple(INT64_MIN, INT64_MAX, true));
  Longs values(100'000);
  std::ranges::generate(values, [next = 0]() mutable { return next += 2; });
  EXPECT_EQ(of(values), std::tuple(2, 200'000, true));
  values.push_back(-1);
  EXPECT_EQ(of(values), std::tuple(-1, 200'000, true));
  values.back() = 200'000;
  EXPECT_EQ(of(values), std::tuple(2, 200'000, false));
}

TEST(Columns, InlineValuesAreOneColumnAndNotAnAxis) {
  EXPECT_EQ(values_of<std::int64_t>("{values: [3, -2^63, 1k]}", "value_bytes: 8"),
            (Longs{3, std::numeric_limits<std::int64_t>::min(), 1000}));
  EXPECT_EQ(listed(one("filter", {"column: [{values: []}, {values: [1, 2]}]"}), {"rows", "column"}),
            "0/[] 2/[1 2]");
}

TEST(Columns, NpyFilesOfEveryVersionAndWidthKeepTheirSign) {
  write_file("1.npy", npy("'|i1'", "(2,)", bytes_of<std::int8_t>({-128, 127})));
  write_file("2.npy", npy("'<i2'", "(2,)", bytes_of<std::int16_t>({-2, 300}), 2));
  write_file("4.npy", npy("'<i4'", "(1,)", bytes_of<std::int32_t>({-70000}), 3));
  write_file("8.npy", npy("'<i8'", "(0,)", ""));
  EXPECT_EQ(values_of<std::int64_t>("1.npy"), (Longs{-128, 127}));
  EXPECT_EQ(values_of<std::int64_t>("{file: 2.npy}"), (Longs{-2, 300}));
  EXPECT_EQ(values_of<std::int64_t>("4.npy"), Longs{-70000});
  EXPECT_EQ(listed(one("filter", {"column: [1.npy, 2.npy, 4.npy, 8.npy]"}), {"rows", "value_bytes"}),
            "2/1 2/2 1/4 0/8");
}

TEST(Columns, ALongRawFileIsReadWholeAndNarrowed) {
  Longs wide(100'001);
  std::iota(wide.begin(), wide.end(), -50'000);
  write_file("data/KEYS", bytes_of(wide));
  EXPECT_EQ(values_of<std::int32_t>("{file: data/KEYS, type: I64}"),
            std::vector<std::int32_t>(wide.begin(), wide.end()));
}

TEST(Columns, UnsignedValuesKeepTheirValueOrAreRefusedWithTheirRow) {
  write_file("u1.npy", npy("'|u1'", "(2,)", bytes_of<std::uint8_t>({127, 255})));
  write_file("u4", "head" + bytes_of<std::uint32_t>({1, 4'000'000'000}));
  write_file("u8.npy", npy("'<u8'", "(2,)", bytes_of<std::uint64_t>({(1ULL << 63) - 1, 1ULL << 63})));
  EXPECT_EQ(values_of<std::int16_t>("u1.npy", "value_bytes: 2"), (std::vector<std::int16_t>{127, 255}));
  EXPECT_EQ(values_of<std::int64_t>("{file: u4, type: u32, skip_bytes: 4}", "value_bytes: 8"),
            (Longs{1, 4'000'000'000}));
  EXPECT_MENTIONS(refusal_of("u1.npy"), "row 2 of u1.npy is 255");
  EXPECT_MENTIONS(refusal_of("u8.npy"), "row 2 of u8.npy is 9223372036854775808");
  EXPECT_MENTIONS(refusal_of("{file: u4, type: u32, skip_bytes: 13}"), "only 12 bytes");
  EXPECT_MENTIONS(refusal_of("{file: u4, type: u32, skip_bytes: 3}"), "9 bytes after skip_bytes");
  EXPECT_MENTIONS(refusal_of("{file: u1.npy, skip_bytes: 1}"), "raw file");
  const std::string both = "column: [{file: u4, type: u32}, {file: u4, type: i32}]";
  EXPECT_EQ(read(one("filter", {both, "value_bytes: 8"})).cases.size(), 2);
}

TEST(Columns, OtherArraysAreRefusedWithCauseAndFix) {
  const std::string data(8, '\0');
  EXPECT_MENTIONS(refusal_of_file(npy("'<f8'", "(1,)", data)), "floating-point");
  EXPECT_MENTIONS(refusal_of_file(npy("'>u4'", "(2,)", data)), "big-endian");
  EXPECT_MENTIONS(refusal_of_file(npy("'>i4'", "(2,)", data)), "big-endian");
  EXPECT_MENTIONS(refusal_of_file(npy("'|O'", "(1,)", data)), "astype('<i8')");
  EXPECT_MENTIONS(refusal_of_file(npy("[('a', '<i8')]", "(1,)", data)), "records");
  EXPECT_MENTIONS(refusal_of_file(npy("'<i4'", "(1, 2)", data)), "one dimension");
  EXPECT_MENTIONS(refusal_of_file(npy("'<i8'", "()", data)), "one dimension");
  EXPECT_MENTIONS(refusal_of_file(npy("'<i8'", "(-1,)", data)), "damaged");
  EXPECT_MENTIONS(refusal_of_file(npy("'<i8'", "(1,)", data, 4)), "version 4.0");
  EXPECT_MENTIONS(refusal_of_file(npy("'<i4'", "(1,)", data)), "4 bytes after");
  EXPECT_MENTIONS(refusal_of_file(npy("'<i8'", "(2305843009213693953,)", data)), "cut off");
  EXPECT_MENTIONS(refusal_of_file("1\n2\n3\n"), "not a .npy file");
}

TEST(Columns, AFileCutOffAtAnyByteIsRefused) {
  const std::string whole = npy("'<i4'", "(2,)", bytes_of<std::int32_t>({1, 2}));
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_MENTIONS(refusal_of_file(whole.substr(0, size)), "cut off");
  }
  write_file("raw", "12345");
  EXPECT_MENTIONS(refusal_of("{file: raw, type: i32}"), "cut off");
}

TEST(Columns, WhatIsNoColumnIsRefusedWithTheFix) {
  write_file("keys.npy", npy("'<i4'", "(0,)", ""));
  write_file("keys.csv", "1\n2\n");
  EXPECT_MENTIONS(refusal_of("absent.npy"), "sweep.yaml:3: `column: absent.npy`: cannot read");
  EXPECT_MENTIONS(refusal_of("."), "not a plain file");
  EXPECT_MENTIONS(refusal_of("[3, 1, 4]"), "{values: [3, 1, 4]}");
  EXPECT_MENTIONS(refusal_of("{file: keys.npy, type: i8}"), "knows its type");
  EXPECT_MENTIONS(refusal_of("{file: keys.csv, type: i32}"), "opsweep import");
  EXPECT_MENTIONS(refusal_of("{file: raw, type: int32}"), "did you mean `i32`");
  EXPECT_MENTIONS(refusal_of("{file: keys.npy, values: [1]}"), "a column is");
  EXPECT_MENTIONS(refusal_of("{values: [1, 2.5]}"), "`column: 2.5`: not a whole number");
}

TEST(Columns, AValueTooWideIsRefusedWithItsRow) {
  EXPECT_EQ(values_of<std::int8_t>("{values: [-128, 127]}"), (std::vector<std::int8_t>{-128, 127}));
  EXPECT_MENTIONS(refusal_of("{values: [-2^31, 2^31]}"), "row 2 of [-2147483648 2147483648] is 2147483648");
  write_file("wide", bytes_of<std::int16_t>({0, 0, -129}));
  EXPECT_MENTIONS(refusal(one("filter", {"column: {file: wide, type: i16}", "value_bytes: [2, 1]"})),
                  "row 3 of wide is -129");
}

TEST(Columns, ACaseIsKnownByTheContentAndNotThePath) {
  const auto id = [](const std::string& column) {
    return read(one("filter", {"column: " + column})).cases[0].id();
  };
  write_file("a.npy", npy("'<i4'", "(2,)", bytes_of<std::int32_t>({1, 2})));
  write_file("elsewhere/b", bytes_of<std::int32_t>({1, 2}));
  const std::string before = id("a.npy");
  EXPECT_EQ(id("{file: elsewhere/b, type: i32}"), before);
  write_file("a.npy", npy("'<i4'", "(2,)", bytes_of<std::int32_t>({1, 3})));
  EXPECT_NE(id("a.npy"), before);
}

TEST(Columns, AFileThatChangesAfterPlanningIsNotMeasured) {
  const ColumnSource column = ColumnSource::from_raw(write_file("moving", "ab"), 1);
  write_file("moving", "ac");
  std::vector<std::byte> out(2);
  EXPECT_THROW(column.read(out, 1), InputError);
}

TEST(Columns, AFileIsRangeCheckedOnlyOnce) {
  const ColumnSource column = ColumnSource::from_raw(write_file("once", bytes_of(Longs{5, 6})), 8);
  column.check_fits(2);
  std::filesystem::remove(column.file);
  EXPECT_NO_THROW(column.check_fits(2));
  EXPECT_THROW(column.check_fits(1), InputError);
}

}  // namespace
}  // namespace opsweep::samples
