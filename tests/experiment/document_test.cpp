#include <gtest/gtest.h>

#include "tests/experiment/sample_experiments.hpp"

namespace opsweep::samples {
namespace {

TEST(Document, KeysAndChoicesIgnoreLetterCaseAndNamesKeepTheirs) {
  const Case c =
      read("CACHE: Warm\nBenchmarks: [{Name: MyRun, Operator: FILTER, Variant: CPU, Threads: Auto}]")
          .cases.at(0);
  EXPECT_EQ(c.benchmark(), "MyRun");
  EXPECT_EQ(c.variant().name, "cpu");
  EXPECT_EQ(c.word("cache"), "warm");
  EXPECT_EQ(c.word("threads"), "auto");
}

TEST(Document, ReadsTheSameAsWindowsSavesIt) {
  const std::string windows =
      "\xEF\xBB\xBF# sizes\r\nbenchmarks:\r\n  - operator: filter \r\n    rows: 7\r\n";
  EXPECT_EQ(listed(windows, {"rows"}), "7");
  EXPECT_MENTIONS(refusal(windows + "    skew: [0,5]\r\n"), "sweep.yaml:5: `skew: [0,5]`");
}

TEST(Document, OwnKeysWinOverMergedOnesAndEarlierMergesOverLater) {
  EXPECT_EQ(listed("benchmarks:\n"
                   "- &a {operator: filter, rows: 1, low: 1}\n"
                   "- &b {ROWS: 2, <<: *a, skew: 2}\n"
                   "- {<<: [*a, *b], low: 3}\n",
                   {"rows", "low", "skew"}),
            "1/1/0 2/1/2 1/3/2");
  EXPECT_MENTIONS(refusal(one("filter", {"<<: base"})), "only maps");
}

TEST(Document, AMessageGivesFileLineKeyValueCauseAndTheNearestWord) {
  EXPECT_MENTIONS(refusal(one("filter", {"rows: 1", "selectivtiy: 0.1"})),
                  "sweep.yaml:4: `selectivtiy: 0.1`: unknown key for filter; did you mean `selectivity`?");
  EXPECT_MENTIONS(refusal(one("filter", {"variant:", "  - auto", "  - tield"})),
                  "sweep.yaml:5: `variant: tield`: unknown variant of filter; did you mean `tiled`?");
  EXPECT_MENTIONS(refusal("repetitons: 1\n" + one("filter", {})), "did you mean `repetitions`");
}

TEST(Document, AnOperatorsObjectionPointsAtTheValueThatCausedIt) {
  EXPECT_MENTIONS(refusal(one("match", {"build_rows: 4", "duplicates: [1, {from: 2, to: 64, times: 2}]"})),
                  "sweep.yaml:4: `duplicates: 8`: is more than build_rows");
  EXPECT_MENTIONS(refusal(one("match", {"build_rows: 0"})), "sweep.yaml:2: `duplicates: 1`: is more than");
}

TEST(Document, WhatYamlWouldLoseSilentlyIsRefused) {
  EXPECT_MENTIONS(refusal(one("filter", {"rows: 1", "Rows: 2"})),
                  "sweep.yaml:4: `rows: 2`: repeated key; it is already set on line 3");
  EXPECT_MENTIONS(refusal(one("filter", {}) + "---\nseed: 1\n"), "sweep.yaml:3: a second document");
  EXPECT_MENTIONS(refusal(one("filter", {"name: \"open", "rows: 5"})),
                  "sweep.yaml:3: this quote is never closed");
  EXPECT_MENTIONS(refusal(one("filter", {"name: !env RUN"})), "`!env`");
  EXPECT_EQ(listed("---\n" + one("filter", {"rows: 5"}) + "---\n", {"rows"}), "5");
}

TEST(Document, AMisshapenExperimentIsRefusedWithTheFix) {
  for (const char* empty : {"", "# nothing\n", "seed: 1\n", "- operator: filter\n"}) {
    EXPECT_MENTIONS(refusal(empty), "needs the key `benchmarks`");
  }
  EXPECT_MENTIONS(refusal("benchmarks:\n  operator: filter\n"), "`- operator: scan`");
  EXPECT_MENTIONS(refusal(one("filter", {}) + "  - rows: 5\n"),
                  "sweep.yaml:3: this benchmark has no `operator`");
  EXPECT_MENTIONS(refusal("benchmarks: [{opertor: filter}]"), "`opertor: filter`: unknown key");
  EXPECT_MENTIONS(refusal(one("filter", {}) + "rows: 5\n"), "inside a benchmark");
  EXPECT_MENTIONS(refusal(one("filter", {"rows: []"})), "`rows: []`: the axis is empty");
  EXPECT_MENTIONS(refusal(one("filter", {"rows: [[1, 2]]"})), "not a list");
  EXPECT_MENTIONS(refusal(one("filter", {"variant: auto, cpu"})), "square brackets");
  EXPECT_MENTIONS(refusal("benchmarks: [{operator: filter, rows:5}]"), "space after");
  EXPECT_MENTIONS(refusal("seed:1 # fixed\n" + one("filter", {})),
                  "sweep.yaml:1: `seed:1`: expected `key: value`");
  EXPECT_MENTIONS(refusal(one("filter", {"rows: 1"}) + "\tskew: 1\n"), "sweep.yaml:4: not valid YAML");
  EXPECT_MENTIONS(refusal(one("filter", {"name: caf\xE9"})), "UTF-8");
}

TEST(Document, InputThatWouldNeverEndIsRefused) {
  EXPECT_MENTIONS(refusal("benchmarks: &self [*self]"), "cyclic");
  EXPECT_MENTIONS(refusal("benchmarks:\n- &self {operator: filter, <<: *self}"), "cyclic");
  EXPECT_MENTIONS(refusal("benchmarks: " + std::string(5000, '[')), "levels deep");
  EXPECT_MENTIONS(refusal(","), "second document");
  std::string bomb = "a0: &a0 [1, 1]\n";
  for (int level = 1; level < 64; ++level) {
    const std::string name = "a" + std::to_string(level);
    const std::string below = "*a" + std::to_string(level - 1);
    bomb.append(name).append(": &").append(name).append(" [").append(below).append(", ").append(below).append(
        "]\n");
  }
  EXPECT_MENTIONS(refusal(bomb), "aliases expand");
}

TEST(Document, AFileMayHaveOneMebibyteAndNoMore) {
  std::string yaml = one("filter", {"rows: 5"}) + "#";
  yaml.resize(1 << 20, '.');
  EXPECT_EQ(listed(yaml, {"rows"}), "5");
  EXPECT_MENTIONS(refusal(yaml + "."), "1 MiB");
}

TEST(Document, AMissingFileOrAFolderIsBadInput) {
  const std::filesystem::path folder = write_file("sweep.yaml", "").parent_path();
  EXPECT_THROW(read_experiment(folder / "absent.yaml", operators()), InputError);
  EXPECT_THROW(read_experiment(folder, operators()), InputError);
}

}  // namespace
}  // namespace opsweep::samples
