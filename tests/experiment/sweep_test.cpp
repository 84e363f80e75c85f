#include <gtest/gtest.h>

#include "tests/experiment/sample_experiments.hpp"

namespace opsweep::samples {
namespace {

TEST(Sweep, ABareBenchmarkIsOneCaseOfDefaults) {
  EXPECT_EQ(listed(one("filter", {}),
                   {"variant", "input", "seed", "repetitions", "cache", "timeout", "threads", "chunk_bytes"}),
            "auto/device/42/10/cold/60/-/-");
  EXPECT_EQ(read(one("filter", {})).cases[0].benchmark(), "");
}

TEST(Sweep, CasesComeAsWrittenWithThoseThatShareDataSideBySide) {
  EXPECT_EQ(listed(one("filter", {"skew: [2, 1]", "rows: [5, 6]"}), {"skew", "rows"}), "2/5 2/6 1/5 1/6");
  EXPECT_EQ(listed(one("filter", {"variant: [tiled, auto]", "rows: [5, 6]"}), {"rows", "variant"}),
            "5/tiled 5/auto 6/tiled 6/auto");
  EXPECT_EQ(
      listed(one("match", {"variant: radix", "bits: [1, 2]", "build_rows: [5, 6]"}), {"build_rows", "bits"}),
      "5/1 5/2 6/1 6/2");
}

TEST(Sweep, ABenchmarkOverridesTheTopLevel) {
  EXPECT_EQ(listed("seed: [1, 2]\nbenchmarks: [{operator: filter}, {operator: filter, seed: 3}]\ncache: warm",
                   {"seed", "cache"}),
            "1/warm 2/warm 3/warm");
  EXPECT_MENTIONS(refusal("seed: x\n" + one("filter", {"seed: 1"})), "`seed: x`");
}

TEST(Sweep, EqualCasesCollapse) {
  EXPECT_EQ(listed(one("filter", {"rows: [1024, 2^10, 1Ki]"}), {"rows"}), "1024");
  EXPECT_EQ(listed(one("filter", {"variant: [cpu, auto]", "placement: [device, host]", "threads: [1, 2]",
                                  "chunk_bytes: [1k, 2k]"}),
                   {"variant", "input", "threads", "chunk_bytes"}),
            "cpu/host/1/- cpu/host/2/- auto/device/-/- auto/host+copy/-/1000 auto/host+copy/-/2000");
  EXPECT_EQ(listed(one("match", {"variant: [auto, radix]", "placement: {scratch: [device, pinned]}"}),
                   {"variant", "scratch"}),
            "auto/- radix/device radix/pinned+direct");
}

TEST(Placements, OneNameSetsEveryInputAndARoleOfItsOwnWins) {
  const std::vector<std::string> roles{"build", "probe", "table"};
  EXPECT_EQ(listed(one("match", {"placement: [unified, Pinned+Direct]"}), roles),
            "unified+demand/unified+demand/device pinned+direct/pinned+direct/device");
  EXPECT_EQ(listed(one("match", {"placement: {probe: host, table: pinned}"}), roles),
            "device/host+copy/pinned+direct");
  EXPECT_EQ(listed(one("match", {"placement.build: device", "placement: host"}), roles),
            "device/host+copy/device");
}

TEST(ColumnPlacements, WinOverTheirRolesInAnySpelling) {
  const std::vector<std::string> shown{"probe", "probe.key", "probe.payload"};
  for (const std::vector<std::string>& lines :
       {std::vector<std::string>{"placement: {probe: pinned, probe.key: [device, host]}"},
        {"placement.Probe.KEY: [device, host]", "placement: pinned"},
        {"placement: {probe: {key: [device, host]}}", "placement.probe: pinned"}}) {
    EXPECT_EQ(listed(one("match", lines), shown), "pinned+direct/device/- pinned+direct/host+copy/-")
        << lines[0];
  }
}

TEST(ColumnPlacements, BringTheSettingsThatTheyNeedAndNoOthers) {
  EXPECT_EQ(listed(one("match", {"placement.build.payload: [pinned, host]", "streams: 5"}), {"streams"}),
            "- 5");
  EXPECT_EQ(listed(one("match", {"placement: {build: host, build.key: pinned, build.payload: device}"}),
                   {"build", "streams"}),
            "pinned+direct/-");
  EXPECT_EQ(listed(one("match", {"variant: cpu", "placement.build.key: [device, pinned]"}), {"build.key"}),
            "-");
}

TEST(ColumnPlacements, GiveEqualIdsExactlyWhenTheColumnsLieAlike) {
  const auto id = [](const std::string& placement) {
    return read(one("match", {"placement: " + placement})).cases.at(0).id();
  };
  EXPECT_EQ(id("{probe: pinned, probe.key: pinned}"), id("{probe: pinned}"));
  EXPECT_EQ(id("{probe.key: pinned, probe.payload: pinned}"), id("{probe: pinned}"));
  EXPECT_EQ(id("{probe: pinned, probe.key: device}"), id("{probe.payload: pinned}"));
  EXPECT_EQ((std::set{id("{probe.key: pinned}"), id("{probe.payload: pinned}"), id("{build.key: pinned}"),
                      id("{probe: pinned}"), id("device")})
                .size(),
            5);
}

TEST(ColumnPlacements, CanBeWalkedTogetherExcludedAndOverridden) {
  const std::vector<std::string> shown{"probe.key", "probe.payload"};
  const std::string both = "placement: {probe.key: [device, pinned], probe.payload: [device, pinned]}";
  EXPECT_EQ(listed(one("match", {both, "together: [placement.probe.key, placement.probe.payload]"}), shown),
            "device/device pinned+direct/pinned+direct");
  EXPECT_EQ(
      listed(one("match", {both, "exclude: [{placement: device}, {placement.probe.key: pinned}]"}), shown),
      "device/pinned+direct");
  EXPECT_EQ(listed(one("match", {both}), {"probe", "probe.key"}, {"placement.probe=host"}), "host+copy/-");
  EXPECT_EQ(listed(one("match", {both}), shown, {"placement=host", "placement.probe.key=device"}),
            "device/-");
}

TEST(Placements, ThatCannotBeMeantAreRefused) {
  EXPECT_MENTIONS(refusal(one("match", {"placement.probe.kye: host"})), "did you mean `placement.probe.key`");
  EXPECT_MENTIONS(refusal(one("match", {"placement: {probe.key: host, probe: {key: host}}"})), "repeated");
  EXPECT_MENTIONS(refusal(one("match", {"placement: {probe: {key: host}, probe.key: host}"})), "repeated");
  EXPECT_MENTIONS(refusal(one("match", {"placement: {probe: {key: host}}", "placement.probe.key: host"})),
                  "repeated");
  EXPECT_MENTIONS(refusal(one("match", {"placement: {table: host}"})), "only an input role");
  EXPECT_MENTIONS(refusal(one("match", {"placement: {prob: host}"})), "did you mean `placement.probe`");
  EXPECT_MENTIONS(refusal(one("match", {"placement: unifed"})), "did you mean `unified`");
  EXPECT_MENTIONS(refusal(one("match", {"probe: host"})), "under `placement`");
  EXPECT_MENTIONS(refusal(one("match", {"placement: {probe: host}", "placement.probe: host"})), "repeated");
}

/// For each case, whether its build key, probe key and probe payload are packed.
std::string packed_columns(const std::vector<std::string>& lines,
                           const std::vector<std::string>& overrides = {}) {
  std::string text;
  for (const Case& c : read(one("match", lines), overrides).cases) {
    text += text.empty() ? "" : " ";
    for (const auto& [role, column] : {std::pair{"build", "key"}, {"probe", "key"}, {"probe", "payload"}})
      text += c.encoding(role, column) == Encoding::packed ? '1' : '0';
  }
  return text;
}

TEST(Encodings, AreWrittenSweptExcludedAndOverriddenAsPlacementsAre) {
  EXPECT_EQ(packed_columns({"encoding: [plain, Packed]", "variant: cpu"}), "000 111");
  EXPECT_EQ(packed_columns({"encoding.Probe.KEY: plain", "encoding: packed"}), "101");
  const std::string both = "encoding: {probe: {key: [plain, packed], payload: [plain, packed]}}";
  EXPECT_EQ(packed_columns({both, "exclude: [{encoding: plain}, {encoding.probe.key: packed}]"}), "001");
  EXPECT_EQ(packed_columns({both}, {"encoding.probe=packed"}), "011");
  EXPECT_EQ(packed_columns({both}, {"placement=host"}), "000 001 010 011");
  EXPECT_MENTIONS(refusal(one("match", {"encoding: pakced"})), "did you mean `packed`");
  EXPECT_MENTIONS(refusal(one("match", {"encoding.table: packed"})), "encoding.table");
}

TEST(Encodings, GiveEqualIdsExactlyWhenTheSameColumnsArePacked) {
  const auto id = [](const std::string& line) { return read(one("match", {line})).cases.at(0).id(); };
  EXPECT_EQ(id("encoding: plain"), id(""));
  EXPECT_EQ(id("encoding: {probe.key: packed, probe.payload: packed}"), id("encoding.probe: packed"));
  EXPECT_EQ((std::set{id(""), id("encoding: packed"), id("encoding.probe: packed"),
                      id("encoding.probe.key: packed")})
                .size(),
            4);
}

TEST(Together, WalksGroupsOfAxesSideBySide) {
  EXPECT_EQ(listed(one("match", {"build_rows: [1, 2]", "probe_rows: {from: 3, to: 4, step: 1}",
                                 "key_bytes: [4, 8]", "placement: {probe: [device, host]}",
                                 "together: [[Probe_Rows, build_rows], [key_bytes, placement.probe]]"}),
                   {"build_rows", "probe_rows", "key_bytes", "probe"}),
            "1/3/4/device 1/3/8/host+copy 2/4/4/device 2/4/8/host+copy");
  EXPECT_EQ(
      listed("seed: [1, 2]\n" + one("filter", {"rows: [5, 6]", "together: [seed, rows]"}), {"seed", "rows"}),
      "1/5 2/6");
}

TEST(Together, NeedsDistinctAxesOfOneLength) {
  const auto refusal_of = [](const std::string& group) {
    return refusal(
        one("filter", {"rows: [1, 2]", "skew: [1, 2, 3]", "low: [1, 2]", "seed: 1", "together: " + group}));
  };
  EXPECT_MENTIONS(refusal_of("[rows, skew]"), "rows has 2 values and skew has 3");
  EXPECT_MENTIONS(refusal_of("[rows, lwo]"), "did you mean `low`");
  EXPECT_MENTIONS(refusal_of("[rows, seed]"), "no list or range");
  EXPECT_MENTIONS(refusal_of("[rows, rows]"), "named twice");
  EXPECT_MENTIONS(refusal_of("[[rows, low], [low, skew]]"), "named twice");
  EXPECT_MENTIONS(refusal_of("rows"), "two or more");
}

TEST(Exclude, DropsCasesThatMatchEveryKeyOfAnEntryInAnySpelling) {
  EXPECT_EQ(listed(one("filter", {"rows: [1, 1024, 3]", "variant: [auto, cpu]",
                                  "exclude: [{variant: CPU, rows: [2^10, 3]}, {rows: 1}]"}),
                   {"rows", "variant"}),
            "1024/auto 3/auto");
  EXPECT_EQ(
      listed(one("match",
                 {"placement: {build: [device, pinned], probe: [device, pinned]}",
                  "exclude: [{placement: pinned}, {placement: {build: device, probe: pinned+direct}}]"}),
             {"build", "probe"}),
      "device/device pinned+direct/device");
}

TEST(Exclude, SeesDefaultAndDerivedValues) {
  EXPECT_EQ(listed(one("filter", {"rows: [1, 2]",
                                  "exclude: [{rows: 1, value_bytes: 4, variant: auto, placement: device}]"}),
                   {"rows"}),
            "2");
}

TEST(Exclude, MayDropACombinationThatIsInvalid) {
  for (const std::string entry : {"{build_rows: 1}", "{build_rows: 1, key_bytes: 4}"}) {
    EXPECT_EQ(
        listed(one("match", {"build_rows: [1, 2]", "duplicates: 2", "exclude: " + entry}), {"build_rows"}),
        "2");
  }
}

TEST(Exclude, ThatMatchesNothingOrEverythingIsRefused) {
  const auto refusal_of = [](const std::string& entry) {
    return refusal(one("filter", {"rows: [1, 2]", "exclude: [" + entry + "]"}));
  };
  EXPECT_MENTIONS(refusal_of("{row: 1}"), "did you mean `rows`");
  EXPECT_MENTIONS(refusal_of("{variant: cup}"), "did you mean `cpu`");
  EXPECT_MENTIONS(refusal_of("{rows: 3}"), "`rows: 3`: `exclude` matches no case");
  EXPECT_MENTIONS(refusal_of("{rows: 1, skew: 9}"), "matches no case");
  EXPECT_MENTIONS(refusal_of("{}"), "keys and values");
  EXPECT_MENTIONS(refusal_of("{rows: [1, 2]}"), "no case is left");
}

TEST(Overrides, ApplyToEveryBenchmarkWhoseOperatorHasTheKey) {
  const std::string yaml = "seed: 1\nbenchmarks: [{operator: filter, rows: 5, seed: 2}, {operator: match}]";
  EXPECT_EQ(
      listed(yaml, {"rows", "seed", "probe"}, {"rows=1", "ROWS=[7, 2^3]", "seed=9", "placement.probe=host"}),
      "7/9/- 8/9/- -/9/host+copy");
}

TEST(Overrides, OfPlacementsKeepTheOtherRoles) {
  const std::vector<std::string> roles{"build", "probe", "table"};
  EXPECT_EQ(listed(one("match", {"placement: {build: device, table: pinned}"}), roles, {"placement=host"}),
            "host+copy/host+copy/pinned+direct");
  EXPECT_EQ(listed(one("match", {"placement: host"}), roles, {"placement.build=device"}),
            "device/host+copy/device");
}

TEST(Overrides, MayLeaveTogetherAndExcludeWithNothingToDo) {
  const std::string yaml =
      one("filter", {"rows: [1, 2]", "skew: [3, 4]", "together: [rows, skew]", "exclude: [{rows: 1}]"});
  EXPECT_EQ(listed(yaml, {"rows", "skew"}, {"rows=9"}), "9/3 9/4");
  EXPECT_EQ(listed(read(yaml, {"rows=9"}).resolved_json, {"rows", "skew"}), "9/3 9/4");
}

TEST(Overrides, ThatAreWrongAreRefusedAsTheyWereTyped) {
  EXPECT_MENTIONS(refusal(one("filter", {}), {"row=1"}), "did you mean `rows`");
  EXPECT_MENTIONS(refusal(one("filter", {}), {"build_rows=1"}), "no operator of this experiment");
  EXPECT_MENTIONS(refusal(one("filter", {}), {"rows=-1"}), "--set rows=-1: `rows: -1`: out of range");
  EXPECT_MENTIONS(refusal(one("filter", {}), {"rows=1,000"}), "comma");
  EXPECT_MENTIONS(refusal(one("filter", {}), {"rows="}), "has no value");
  EXPECT_MENTIONS(refusal(one("filter", {}), {"rows"}), "KEY=VALUE");
}

TEST(Sweep, TheResolvedExperimentReadsBackAsTheSameCases) {
  const Experiment first = read(
      "timeout: 2m\nbenchmarks:\n"
      "- &a {name: '007', operator: match, probe_rows: [1, 100], build_rows: [0100, 2^9],\n"
      "      placement: [pinned, host], exclude: [{placement: host, probe_rows: 1}]}\n"
      "- {<<: *a, name: b, together: [build_rows, probe_rows]}\n"
      "- {operator: filter, skew: {from: 0.1, to: 0.3, step: 0.1}, column: {values: [-2^63]}, value_bytes: "
      "8}\n",
      {"placement.table=pinned", "seed=[1, 2]"});
  const Experiment second = read(first.resolved_json);
  ASSERT_EQ(first.cases.size(), 24U);
  ASSERT_EQ(second.cases.size(), 24U);
  for (std::size_t i = 0; i < first.cases.size(); ++i) {
    EXPECT_EQ(first.cases[i].id(), second.cases[i].id());
  }
  EXPECT_EQ(first.resolved_json, second.resolved_json);
}

TEST(Sweep, MoreThanAMillionCasesAreRefusedBeforeAnyFileIsOpened) {
  const std::string thousand = "{from: 1, to: 1000, step: 1}";
  EXPECT_MENTIONS(refusal(one("filter", {"rows: {from: 0, to: 1e30, step: 1}"})), "1,000,000");
  EXPECT_MENTIONS(refusal(one("filter", {"column: absent.npy", "rows: " + thousand, "low: " + thousand}) +
                          "  - operator: match\n"),
                  "sweep.yaml:6: this benchmark takes the experiment past the limit of 1,000,000");
  const std::string two_to_the_16 = "{from: 1, to: 2^16, step: 1}";
  EXPECT_MENTIONS(refusal(one("filter", {"rows: " + two_to_the_16, "low: " + two_to_the_16,
                                         "seed: " + two_to_the_16, "repetitions: " + two_to_the_16})),
                  "1,000,000");
}

TEST(CaseId, IsTheSameInEveryBuild) {
  // Results folders are resumed by id, so a change here would orphan their rows.
  EXPECT_EQ(read(one("filter", {"rows: 5"})).cases[0].id(), "067280abd8bd99b1");
}

TEST(CaseId, OutlivesNewAndReorderedParametersAndRoles) {
  const auto id = [](const Description& description) {
    return Case(description, "auto")
        .set("rows", 5)
        .set("skew", 1.5)
        .place("input", placements::host_copy)
        .resolve()
        .id();
  };
  Description grown = filter_description();
  std::swap(grown.parameters[0], grown.parameters[3]);
  grown.parameters.push_back({.name = "tile", .default_value = std::int64_t{256}});
  grown.roles.push_back({.name = "output", .kind = Role::output});
  EXPECT_EQ(id(grown), id(filter_description()));
}

TEST(CaseId, TellsApartWhatDiffersAndNothingElse) {
  const auto id = [](const std::string& line) { return read(one("filter", {line})).cases[0].id(); };
  for (const char* same :
       {"rows: 1e3", "value_bytes: 4", "selectivity: 50%", "placement: device", "threads: 3"}) {
    EXPECT_EQ(id(same), id("")) << same;
  }
  for (const char* other :
       {"name: a", "variant: tiled", "seed: 1", "rows: 1", "placement: pinned", "cache: warm"}) {
    EXPECT_NE(id(other), id("")) << other;
  }
}

TEST(Labels, AreTextAndNoPartOfAnId) {
  const Case plain = read(one("filter", {})).cases.at(0);
  const Case labelled = read(one("filter", {"label: 1.50"})).cases.at(0);
  EXPECT_EQ(labelled.id(), plain.id());
  EXPECT_EQ(labelled.label(), "1.50");
  EXPECT_EQ(plain.label(), "");
  EXPECT_MENTIONS(refusal(one("filter", {R"(label: "a\nb")"})), "expected one line");
}

TEST(Labels, SeveralWalkWithAnAxis) {
  std::vector<std::string> lines{"variant: [auto, tiled]", "rows: [1, 2]", "label: [Ours, Theirs]"};
  EXPECT_MENTIONS(refusal(one("filter", lines)), "together: [variant, label]");
  lines.emplace_back("together: [variant, label]");
  EXPECT_EQ(listed(one("filter", lines), {"rows", "variant", "label"}),
            "1/auto/Ours 1/tiled/Theirs 2/auto/Ours 2/tiled/Theirs");
}

}  // namespace
}  // namespace opsweep::samples
