#include <gmock/gmock.h>

#include <cstdlib>

#include "harness/measure/accounting/memory_check.hpp"
#include "harness/measure/run.hpp"
#include "harness/measure/workspace.hpp"
#include "operators/common/observe.hpp"
#include "operators/common/variant.hpp"
#include "tests/support/cases.hpp"

namespace opsweep::testing {
namespace {

using ::testing::HasSubstr;

constexpr u64 kRows = 100;

/// Copies its input, and goes wrong in the way that its variant's name says.
class Copy final : public Workload {
 public:
  Copy(const Case& c, Workspace& workspace) : variant_(c.variant().name) {
    if (c.runs_on_cpu()) {
      on_host_ = workspace.allocate_on_host<i32>(Role::output, kRows);
    } else {
      on_gpu_ = workspace.allocate<i32>("output", kRows);
    }
  }

  void run(Run& run) override {
    run.phase("copy");
    u64 rows = variant_.ends_with("drops_last_row") ? kRows - 1 : kRows;
    if (variant_.ends_with("writes_nothing") || (variant_.ends_with("right_once") && runs_++ > 0)) rows = 0;
    if (on_gpu_.empty()) {
      std::copy_n(run.host_column<i32>("input", 0).begin(), rows, on_host_.begin());
      return;
    }
    check(cudaMemcpyAsync(on_gpu_.data().address(), run.whole_input("input").columns[0].data.address(),
                          rows * sizeof(i32), cudaMemcpyDefault, run.stream().get()),
          "copy");
  }

  [[nodiscard]] Result observe() const override {
    Result result{{{"rows", variant_.ends_with("miscounts") ? "99" : "100"}}};
    for (const i32 value :
         on_gpu_.empty() ? std::vector(on_host_.begin(), on_host_.end()) : download(on_gpu_)) {
      result.output.add_row({value});
    }
    return result;
  }

 private:
  std::string variant_;
  std::span<i32> on_host_;
  LaunchableSpan<i32> on_gpu_;
  int runs_ = 0;
};

std::vector<Variant> flawed_variants() {
  std::vector<Variant> variants;
  for (const std::string flaw : {"right", "writes_nothing", "drops_last_row", "miscounts", "right_once"}) {
    variants.push_back({"cpu_" + flaw, "", make_workload<Copy>, Processor::cpu});
    variants.push_back({"gpu_" + flaw, "", make_workload<Copy>});
  }
  return variants;
}

class CopyOperator final : public Operator {
 public:
  CopyOperator()
      : Operator({.name = "copy",
                  .variants = flawed_variants(),
                  .roles = {{"input"}, {"output", "", Role::output}}}) {}

  [[nodiscard]] std::vector<Column> columns(const Case& /*c*/, const Role& /*role*/) const override {
    return {Column({.pattern = Pattern::row_number, .rows = kRows})};
  }

  [[nodiscard]] Reference reference(const Case& /*c*/, const Inputs& /*inputs*/) const override {
    Result result{{{"rows", "100"}}};
    for (i64 value = 1; value <= 100; ++value) result.output.add_row({value});
    return {result};
  }
};

class Verifier : public VariantTest {
 protected:
  static Outcome run(const std::string& flaw, const Settings& settings = {}) {
    static const CopyOperator copy;
    return run_case(make_case(copy.description(), GetParam() + "_" + flaw, settings));
  }
};
INSTANTIATE_TEST_SUITE_P(, Verifier, ::testing::Values("cpu", "gpu"), variant_name);

TEST_P(Verifier, TimesARightResultOnceARepetitionAndPhase) {
  const Outcome outcome = run("right", {{"repetitions", i64{7}}, {"cache", "cold"}});
  ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
  ASSERT_EQ(outcome.phases.size(), 2);
  EXPECT_EQ(outcome.phases[0].phase, "total");
  EXPECT_EQ(outcome.phases[1].phase, "copy");
  EXPECT_THAT(outcome.phases[0].ms,
              ::testing::AllOf(::testing::SizeIs(7), ::testing::Each(::testing::Gt(0))));
  EXPECT_EQ(outcome.input_bytes, 400);
}

TEST_P(Verifier, GivesAWrongResultNoTime) {
  for (const auto& [flaw, message] : {std::pair{"writes_nothing", "before timing, the output's rows differ"},
                                      {"drops_last_row", "before timing, the output's rows differ"},
                                      {"miscounts", "rows is 99, but the reference gives 100"},
                                      {"right_once", "after timing"}}) {
    const Outcome outcome = run(flaw);
    EXPECT_EQ(outcome.status, Status::wrong_result) << flaw;
    EXPECT_THAT(outcome.message, HasSubstr(message));
    EXPECT_TRUE(outcome.phases.empty());
  }
}

TEST_P(Verifier, RunsAWorkloadJustOnceForAProfiler) {
  static const CopyOperator copy;
  const auto run_once = [](const std::string& flaw) {
    return Runner(modules()).run(make_case(copy.description(), GetParam() + "_" + flaw), {}, Runs::once);
  };
  const Outcome outcome = run_once("right_once");
  ASSERT_EQ(outcome.status, Status::ok) << outcome.message;
  EXPECT_EQ(outcome.phases.at(0).ms.size(), 1);
  EXPECT_EQ(run_once("drops_last_row").status, Status::wrong_result);
}

TEST(Ties, MayBeBrokenAnyWayButNotDodged) {
  const Ties ties{.places = 2, .is_candidate = [](u64 row) { return row >= 10 && row < 13; }};
  const auto verdict = [&](std::vector<u64> rows) -> std::string {
    try {
      check_result({.tied_rows = std::move(rows)}, {}, ties);
      return "right";
    } catch (const CaseFailure& failure) {
      return failure.what();
    }
  };
  EXPECT_EQ(verdict({10, 11}), "right");
  EXPECT_EQ(verdict({12, 10}), "right");
  EXPECT_THAT(verdict({10}), HasSubstr("but 2 are due"));
  EXPECT_THAT(verdict({11, 11}), HasSubstr("row 11 twice"));
  EXPECT_THAT(verdict({10, 13}), HasSubstr("row 13, which is not among"));
}

TEST(MemoryNeeds, FollowEachColumn) {
  const auto needs = [](const Placements& placed) {
    return memory_needs(make_case("tpch_q6", "auto", {{"chunk_bytes", i64{1024}}}, placed));
  };
  constexpr u64 kColumnBytes = 24'000'000;
  const MemoryNeeds mixed = needs({{"input.l_discount", placements::pinned_direct},
                                   {"input.l_quantity", placements::pinned_copy},
                                   {"input.l_extendedprice", placements::host_staged}});
  // The two columns that move share four pieces of 1,024 bytes on the GPU, and one of them has its half
  // staged.
  EXPECT_EQ(mixed.device, needs({}).device - 3 * kColumnBytes + 4 * 1024);
  EXPECT_EQ(mixed.pinned, 2 * kColumnBytes + 4 * 512);
  EXPECT_EQ(mixed.host, kColumnBytes);
}

TEST(MemoryCheck, CountsUnifiedMemoryOnBothTheGpuAndTheHost) {
  EXPECT_FALSE(shortage({.device = 6, .unified = 4, .host = 6}, {.device = 10, .host = 10}));
  EXPECT_THAT(shortage({.device = 7, .unified = 4}, {.device = 10, .host = 10}).value_or(""),
              HasSubstr("oversubscribed"));
  EXPECT_THAT(shortage({.pinned = 7, .unified = 4}, {.device = 10, .host = 10}).value_or(""),
              HasSubstr("host memory"));
}

TEST(MemoryCheck, RefusesACaseLargerThanTheHostBeforeMakingItsData) {
  const Outcome outcome = run_case(make_case("join", "cpu", {{"probe_rows", i64{1} << 40}}));
  EXPECT_EQ(outcome.status, Status::out_of_memory);
  EXPECT_THAT(outcome.message, HasSubstr("host memory"));
}

TEST(MemoryNeeds, FollowThePlacements) {
  const auto needs = [](Placement placement) {
    return memory_needs(make_case("scan", "auto", {{"rows", i64{1} << 20}, {"chunk_bytes", i64{1024}}},
                                  {{"input", placement}}));
  };
  EXPECT_EQ(needs(placements::pinned_direct).pinned, 4 << 20);
  EXPECT_EQ(needs(placements::unified_demand).unified, 4 << 20);
  EXPECT_EQ(needs(placements::host_copy).host, 4 << 20);
  EXPECT_EQ(needs(placements::device).device - needs(placements::host_copy).device, (4 << 20) - 4 * 1024);
}

}  // namespace
}  // namespace opsweep::testing
