#include "harness/results/folder.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "harness/data/input_error.hpp"

namespace opsweep {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;
using testing::HasSubstr;

auto is_refused_with(const std::string& words) {
  return testing::ThrowsMessage<InputError>(HasSubstr(words));
}

Row row_for(const std::string& id, Status status = Status::ok) {
  return {{id, "näme\n", "scan", "cpu", {{"low", std::int64_t{-5}}, {"zipf", 1.0}, {"cache", "cold"}}},
          {.status = status, .phases = {{"total", {0.1, 1.0 / 3}}}, .answers = {{"sum", "-1"}}}};
}

class Folder : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = testing::TempDir() + "/opsweep-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    path = pattern;
  }
  void TearDown() override { fs::remove_all(path); }

  void record(const std::vector<Row>& rows) const {
    ResultsFolder folder(path);
    folder.admit(manifest);
    for (const Row& row : rows) folder.journal().append(row);
  }

  fs::path path;
  Manifest manifest{.commit = "c0ffee",
                    .executable = "1",
                    .modules = {{"compute_90/scan.ptx", "2"}},
                    .data = {{"keys.npy", "3"}},
                    .machine_json = R"({"host":"a","gpu":{"name":"H100"}})"};
};

TEST_F(Folder, RowsComeBackExactly) {
  record({row_for("a")});
  ResultsFolder folder(path);
  const Row* row = folder.journal().find("a");
  ASSERT_NE(row, nullptr);
  EXPECT_EQ(row->label, row_for("a").label);
  EXPECT_EQ(row->outcome.phases.at(0).ms, row_for("a").outcome.phases[0].ms);
  EXPECT_EQ(row->outcome.answers, row_for("a").outcome.answers);
  EXPECT_EQ(folder.journal().find("b"), nullptr);
}

TEST_F(Folder, ALaterRowForACaseReplacesTheEarlier) {
  record({row_for("a", Status::fault), row_for("a", Status::ok)});
  ResultsFolder folder(path);
  ASSERT_EQ(folder.journal().rows().size(), 1U);
  EXPECT_EQ(folder.journal().rows()[0].outcome.status, Status::ok);
}

TEST_F(Folder, ATornLastLineCostsOnlyItsOwnCase) {
  record({row_for("a"), row_for("b")});
  const fs::path journal = path / "journal.jsonl";
  for (const std::size_t bytes_lost : {1, 2, 100}) {
    const std::string whole = read_file(journal);
    fs::resize_file(journal, whole.size() - bytes_lost);
    EXPECT_EQ(ResultsFolder(path).journal().rows().size(), 1U);
    record({row_for("b")});
    EXPECT_EQ(read_file(journal), whole);
  }
}

TEST_F(Folder, ADamagedLineIsRefusedByItsNumber) {
  record({row_for("a")});
  replace_file(path / "journal.jsonl", read_file(path / "journal.jsonl") + "{}\n");
  EXPECT_THAT([&] { record({}); }, is_refused_with("journal.jsonl:2:"));
}

TEST_F(Folder, OnlyOneRunHoldsItAtATime) {
  const ResultsFolder first(path);
  EXPECT_THAT([&] { record({}); }, is_refused_with("another run"));
}

TEST_F(Folder, RowsMeasuredWithSomethingElseAreNeverJoined) {
  record({row_for("a")});
  const std::string stored = read_file(path / "manifest.json");
  const auto expect_refusal = [&](auto change, const std::string& words) {
    Manifest changed = manifest;
    change(changed);
    EXPECT_THAT([&] { ResultsFolder(path).admit(changed); }, is_refused_with(words));
  };
  expect_refusal([](Manifest& m) { m.executable = "9"; }, "another build");
  expect_refusal([](Manifest& m) { m.modules.begin()->second = "9"; }, "compute_90/scan.ptx");
  expect_refusal([](Manifest& m) { m.modules.clear(); }, "another set of modules");
  expect_refusal([](Manifest& m) { m.data.begin()->second = "9"; }, "keys.npy");
  expect_refusal([](Manifest& m) { m.machine_json = R"({"gpu":{"name":"H200"}})"; }, "then H100, now H200");
  expect_refusal([](Manifest& m) { m.machine_json = R"({"gpu":null})"; }, "now none");
  EXPECT_EQ(read_file(path / "manifest.json"), stored);
}

TEST_F(Folder, AnotherHostAndMoreDataAreAdmittedAndEarlierDataIsRemembered) {
  record({row_for("a")});
  manifest.data = {{"more.npy", "4"}};
  manifest.machine_json = R"({"host":"b","gpu":{"name":"H100"}})";
  record({row_for("b")});
  EXPECT_EQ(Manifest::read(path / "manifest.json").data, (Hashes{{"keys.npy", "3"}, {"more.npy", "4"}}));
}

TEST_F(Folder, WithNoRowsYetAnyBuildIsAdmitted) {
  record({});
  manifest.executable = "9";
  record({});
  EXPECT_EQ(Manifest::read(path / "manifest.json").executable, "9");
}

TEST_F(Folder, ResultsThatLostTheirJournalAreNotOverwritten) {
  record({row_for("a")});
  fs::remove(path / "journal.jsonl");
  EXPECT_THAT([&] { record({}); }, is_refused_with("no run to resume"));
}

TEST_F(Folder, AnotherFormatIsRefused) {
  record({});
  replace_file(path / "manifest.json", R"({"format_version": 2})");
  EXPECT_THAT([&] { record({}); }, is_refused_with("format_version 2"));
}

TEST_F(Folder, TheSummaryFollowsTheExperimentAndKeepsRowsThatLeftIt) {
  record({row_for("old"), row_for("second"), row_for("first")});
  ResultsFolder(path).write_tables(std::vector<std::string>{"first", "unfinished", "second"});
  EXPECT_THAT(read_file(path / "summary.csv"), ContainsRegex("\nfirst,.*\nsecond,.*\nold,"));
}

}  // namespace
}  // namespace opsweep
