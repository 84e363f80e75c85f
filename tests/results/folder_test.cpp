#include "harness/results/folder.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "harness/core/errors.hpp"

namespace opsweep {
namespace {

namespace fs = std::filesystem;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;

auto is_refused_with(const std::string& words) {
  return ::testing::ThrowsMessage<InputError>(HasSubstr(words));
}

Row row_for(const std::string& id, Status status = Status::ok) {
  return {{id, "näme\n", "scan", "cpu", {{"low", std::int64_t{-5}}, {"zipf", 1.0}, {"cache", "cold"}}},
          {.status = status, .phases = {{"total", {0.1, 1.0 / 3}}}, .answers = {{"sum", "-1"}}}};
}

class Folder : public ::testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = ::testing::TempDir() + "/opsweep-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    path = pattern;
  }
  void TearDown() override { fs::remove_all(path); }

  void record(const std::vector<Row>& rows, const std::string& shard = {}) const {
    ResultsFolder folder(path, shard);
    folder.admit(manifest);
    for (const Row& row : rows) folder.append(row);
    folder.write_final_tables();
  }

  fs::path path;
  Manifest manifest{.commit = "c0ffee",
                    .executable = "1",
                    .modules = {{"compute_90/scan.ptx", "2"}},
                    .data = {{"keys.npy", "3"}},
                    .machine = Json::parse(R"({"host":"a","gpu":{"name":"H100"}})").get<Machine>()};
};

TEST_F(Folder, RowsComeBackExactly) {
  record({row_for("a")});
  ResultsFolder folder(path);
  const Row* row = folder.journals().find("a");
  ASSERT_NE(row, nullptr);
  EXPECT_EQ(row->label, row_for("a").label);
  EXPECT_EQ(row->outcome.phases.at(0).ms, row_for("a").outcome.phases[0].ms);
  EXPECT_EQ(row->outcome.answers, row_for("a").outcome.answers);
  EXPECT_EQ(folder.journals().find("b"), nullptr);
}

TEST_F(Folder, ALaterRowForACaseReplacesTheEarlier) {
  record({row_for("a", Status::fault), row_for("a", Status::ok)});
  ResultsFolder folder(path);
  ASSERT_EQ(folder.journals().rows().size(), 1U);
  EXPECT_EQ(folder.journals().rows()[0].outcome.status, Status::ok);
}

TEST_F(Folder, ATornLastLineCostsOnlyItsOwnCase) {
  record({row_for("a"), row_for("b")});
  const fs::path journal = path / "journal.jsonl";
  for (const std::size_t bytes_lost : {1, 2, 100}) {
    const std::string whole = read_file(journal);
    fs::resize_file(journal, whole.size() - bytes_lost);
    EXPECT_EQ(ResultsFolder(path).journals().rows().size(), 1U);
    record({row_for("b")});
    EXPECT_THAT(read_file(journal), ::testing::StartsWith(whole.substr(0, whole.find('\n'))));
    EXPECT_EQ(std::ranges::count(read_file(journal), '\n'), 2);
    EXPECT_EQ(ResultsFolder(path).journals().rows().size(), 2U);
  }
}

TEST_F(Folder, ALastLineWithAHoleInItIsTornToo) {
  record({row_for("a"), row_for("b")});
  std::string text = read_file(path / "journal.jsonl");
  text.replace(text.size() - 50, 20, 20, '\0');
  replace_file(path / "journal.jsonl", text);
  EXPECT_EQ(ResultsFolder(path).journals().rows().size(), 1U);
  record({row_for("b")});
  EXPECT_EQ(ResultsFolder(path).journals().rows().size(), 2U);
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

// On SMB, no other descriptor could read or write a locked byte.
TEST_F(Folder, LocksNoByteThatAJournalCouldHave) {
  const ResultsFolder held(path);
  struct flock first_terabyte{.l_type = F_WRLCK, .l_len = off_t{1} << 40};
  ASSERT_EQ(fcntl(open_file(path / "journal.jsonl", O_RDWR).number(), F_OFD_GETLK, &first_terabyte), 0);
  EXPECT_EQ(first_terabyte.l_type, F_UNLCK);
  EXPECT_TRUE(is_in_use(path / "journal.jsonl"));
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
  expect_refusal([](Manifest& m) { m.machine = Json::parse(R"({"gpu":{"name":"H200"}})").get<Machine>(); },
                 "then H100, now H200");
  expect_refusal([](Manifest& m) { m.machine = Json::parse(R"({"gpu":null})").get<Machine>(); }, "now none");
  EXPECT_EQ(read_file(path / "manifest.json"), stored);
}

TEST_F(Folder, AnotherHostAndMoreDataAreAdmittedAndEarlierDataIsRemembered) {
  record({row_for("a")});
  manifest.data = {{"more.npy", "4"}};
  manifest.machine = Json::parse(R"({"host":"b","gpu":{"name":"H100"}})").get<Machine>();
  record({row_for("b")});
  EXPECT_EQ(Manifest::read(path / "manifest.json").data, (Hashes{{"keys.npy", "3"}, {"more.npy", "4"}}));
}

TEST_F(Folder, KeepsTheRecordsOfOperatorsThatTheExperimentNoLongerHas) {
  manifest.operators = {{"scan", 1}};
  record({row_for("a")});
  manifest.operators = {{"join", 2}};
  record({row_for("b")});
  EXPECT_EQ(Manifest::read(path / "manifest.json").operators, (Json{{"join", 2}, {"scan", 1}}));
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
  manifest.cases = {"first", "unfinished", "second"};
  record({row_for("old"), row_for("second"), row_for("first")});
  EXPECT_THAT(read_file(path / "summary.csv"), ContainsRegex("\nfirst,.*\nsecond,.*\nold,"));
}

TEST_F(Folder, RowsOfAnEditedModuleLeaveTheTablesUntilTheEditIsUndone) {
  Row row = row_for("mine");
  row.label.settings = {{"module", "mine.cu"}, {"module_hash", "aaa"}};
  manifest.user_modules = {{"mine.cu", "aaa111"}};
  record({row, row_for("baseline")});
  manifest.user_modules = {{"mine.cu", "bbb222"}};
  record({});
  EXPECT_THAT(read_file(path / "summary.csv"),
              ::testing::AllOf(HasSubstr("baseline"), Not(HasSubstr("mine"))));
  manifest.user_modules = {{"mine.cu", "aaa111"}};
  record({});
  EXPECT_THAT(read_file(path / "summary.csv"), HasSubstr("\nmine,"));
}

TEST_F(Folder, AnInfiniteSettingCanBeRecorded) {
  Row row = row_for("a");
  row.label.settings = {{"limit", std::numeric_limits<double>::infinity()}};
  record({row});
  EXPECT_EQ(ResultsFolder(path).journals().find("a")->label.text_of("limit"), "inf");
}

TEST_F(Folder, AShardsTablesCoverRowsThatOthersAddedMeanwhile) {
  ResultsFolder slow(path, "0-of-2.a");
  slow.admit(manifest);
  slow.append(row_for("early"));
  record({row_for("other")}, "1-of-2.b");
  slow.write_final_tables();
  EXPECT_THAT(read_file(path / "summary.csv"), ContainsRegex("\nearly,.*\nother,"));
}

TEST_F(Folder, AShardThatRunsOnTwoMachinesAtOnceGivesACaseOneRow) {
  ResultsFolder here(path, "0-of-1.here");
  ResultsFolder there(path, "0-of-1.there");
  here.admit(manifest);
  there.admit(manifest);
  here.append(row_for("a", Status::ok));
  there.append(row_for("a", Status::fault));
  const ResultsFolder later(path, "0-of-1.later");
  ASSERT_EQ(later.journals().rows().size(), 1U);
  EXPECT_EQ(later.journals().find("a")->outcome.status, Status::ok);
}

TEST_F(Folder, ARetryWinsInWhicheverJournalItIs) {
  record({row_for("a", Status::fault)}, "1-of-2.a");
  record({row_for("a", Status::timeout)});
  EXPECT_EQ(ResultsFolder(path).journals().find("a")->outcome.status, Status::timeout);
}

TEST_F(Folder, OfShardsThatStartAtOnceTheFirstSetsTheGpu) {
  ResultsFolder first(path, "0-of-2.a");
  ResultsFolder second(path, "1-of-2.b");
  first.admit(manifest);
  manifest.machine = Json::parse(R"({"gpu":{"name":"H200"}})").get<Machine>();
  EXPECT_THAT([&] { second.admit(manifest); }, is_refused_with("then H100, now H200"));
}

TEST_F(Folder, AShardIsHeldByOneRunAndKeepsAWholeRunOut) {
  ResultsFolder first(path, "0-of-2.a");
  first.admit(manifest);
  EXPECT_THAT([&] { record({}, "0-of-2.a"); }, is_refused_with("another run"));
  EXPECT_THAT([&] { record({}); }, is_refused_with("another run"));
}

}  // namespace
}  // namespace opsweep
