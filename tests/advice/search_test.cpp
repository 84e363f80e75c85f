#include "harness/advice/search.hpp"

#include "harness/advice/knapsack.hpp"
#include "harness/advice/workload.hpp"
#include "tests/support/property.hpp"
#include "tests/support/user_files.hpp"

namespace opsweep::advice {
namespace {

TEST(Knapsack, FindsWhatTryingEveryChoiceFinds) {
  expect_property([] {
    const auto small = rc::gen::resize(100, rc::gen::inRange<u64>(0, 100));
    std::vector<std::vector<Option>> items(*small % 6);
    for (auto& options : items) options = {{*small, 1.0 * *small}, {0, 2.0 * *small}, {*small, 1.0 * *small}};
    const u64 capacity = 2 * *small;
    std::vector<Option> sums{{0, 0}};
    for (const auto& options : items) {
      for (const Option& sum : std::exchange(sums, {})) {
        for (const Option& one : options) sums.push_back({sum.bytes + one.bytes, sum.ms + one.ms});
      }
    }
    std::erase_if(sums, [&](const Option& sum) { return sum.bytes > capacity; });

    Option chosen{0, 0};
    const std::vector<std::size_t> picks = cheapest_choice(items, capacity);
    for (std::size_t i = 0; i < items.size(); ++i)
      chosen = {chosen.bytes + items[i][picks[i]].bytes, chosen.ms + items[i][picks[i]].ms};
    RC_ASSERT(chosen.bytes <= capacity);
    RC_ASSERT(chosen.ms == std::ranges::min(sums, {}, &Option::ms).ms);
  });
}

/// A GPU on which a column of 1,000 bytes takes 1 ms, and 10 ms if it is copied. Packing halves both.
struct MadeUpGpu {
  std::vector<Task> tasks;
  std::map<std::string, double> in_place_ms;
  u64 working_bytes = 0;
  u64 memory = ~u64{0};

  [[nodiscard]] std::optional<Measured> run(const Trial& trial) const {
    Measured measured{0, working_bytes, {}};
    u64 held = working_bytes;
    for (const Task::Column& column : tasks[trial.task].columns) {
      const auto [placement, encoding] = trial.layout.at(column.name);
      const u64 bytes = measured.stored_bytes[column.name] =
          column.plain_bytes / (encoding == Encoding::packed ? 2 : 1);
      held += placement == placements::device ? bytes : 0;
      measured.ms += placement == placements::pinned_direct
                         ? in_place_ms.at(column.name)
                         : bytes / (placement == placements::device ? 1000.0 : 100.0);
    }
    return held <= std::min(memory, trial.budget.value_or(memory)) ? std::optional(measured) : std::nullopt;
  }
};

template <class Gpu>
Advice advice_on(const Gpu& gpu, u64 budget) {
  const Measure measure = [&](const std::vector<Trial>& trials) {
    std::vector<std::optional<Measured>> results(trials.size());
    std::ranges::transform(trials, results.begin(), [&](const Trial& trial) { return gpu.run(trial); });
    return results;
  };
  return advise(CostModel(gpu.tasks, measure), gpu.tasks.size(), budget, measure);
}

std::string placements_in(const Advice& advice) {
  std::string text;
  for (const auto& [column, storage] : advice.best.value().layout)
    text += std::string(storage.placement.name) + ' ';
  return text;
}

const MadeUpGpu kTwoQueries{
    .tasks = {{{{"a", 0, 1000}, {"shared", 1, 1000}}}, {{{"b", 2, 1000}, {"shared", 1, 1000}}}},
    .in_place_ms = {{"a", 2}, {"b", 50}, {"shared", 20}},
    .working_bytes = 100};

TEST(Advise, KeepsRoomForTheColumnsOfAllTasksAndForWorkingMemory) {
  EXPECT_EQ(placements_in(advice_on(kTwoQueries, 599)), "pinned+direct pinned+copy pinned+copy ");
  EXPECT_EQ(placements_in(advice_on(kTwoQueries, 600)), "pinned+direct pinned+copy device ");
  EXPECT_EQ(placements_in(advice_on(kTwoQueries, 1599)), "pinned+direct device device ");
  const Advice ample = advice_on(kTwoQueries, 1600);
  EXPECT_EQ(ample.best.value().gpu_bytes, 1600);
  EXPECT_EQ(ample.best.value().ms, 2);
  EXPECT_EQ(ample.copying.value().ms, 40);
  EXPECT_EQ(ample.in_place.value().ms, 92);
  EXPECT_FALSE(advice_on(kTwoQueries, 99).best);
}

TEST(Advise, WorksOnAGpuThatCannotHoldATasksColumns) {
  MadeUpGpu small = kTwoQueries;
  small.memory = 700;
  EXPECT_EQ(placements_in(advice_on(small, 700)), "pinned+direct pinned+copy device ");
}

/// A real GPU, from a sweep of all the layouts of one query.
struct RecordedGpu {
  struct Record {
    std::string_view layout;
    double ms;
    u64 peak_bytes;
  };
  static constexpr Record kRecords[]{
#include "tests/advice/h100_ssb_q2_1.inc"
  };
  static constexpr u64 kPlainBytes = 96'000'000;
  static constexpr std::array<u64, 4> kPackedBytes{48'093'952, 60'093'952, 72'093'952, 39'093'888};

  std::vector<Task> tasks{{{{"orderdate", 0, kPlainBytes},
                            {"partkey", 1, kPlainBytes},
                            {"revenue", 2, kPlainBytes},
                            {"suppkey", 3, kPlainBytes}}}};

  [[nodiscard]] std::optional<Measured> run(const Trial& trial) const {
    Measured measured{};
    std::string letters;
    u64 resident = 0;
    for (const Task::Column& column : tasks.front().columns) {
      const auto [placement, encoding] = trial.layout.at(column.name);
      const bool is_packed = encoding == Encoding::packed;
      const bool is_resident = placement == placements::device;
      letters += (is_packed ? "GDC" : "gdc")[is_resident ? 0 : placement.chunked() ? 2 : 1];
      const u64 bytes = measured.stored_bytes[column.name] =
          is_packed ? kPackedBytes.at(column.data) : kPlainBytes;
      resident += is_resident ? bytes : 0;
    }
    const Record& record = *std::ranges::find(kRecords, letters, &Record::layout);
    if (record.peak_bytes > trial.budget.value_or(record.peak_bytes)) return std::nullopt;
    return Measured{record.ms, record.peak_bytes - resident, measured.stored_bytes};
  }
};

TEST(Advise, ComesWithinATenthOfAnExhaustiveSweepAtEveryBudget) {
  for (u64 mib = 8; mib <= 400; mib += 2) {
    double best_ms = 1e9;
    for (const RecordedGpu::Record& record : RecordedGpu::kRecords) {
      if (record.peak_bytes <= mib << 20) best_ms = std::min(best_ms, record.ms);
    }
    EXPECT_LE(advice_on(RecordedGpu{}, mib << 20).best.value().ms, 1.1 * best_ms) << mib << " MiB";
  }
}

TEST(Advise, EstimatesOnlyTheLinksPartOfATime) {
  EXPECT_EQ(estimated_ms(21, 1, 10), 3);
  EXPECT_EQ(estimated_ms(1, 2, 10), 1);
}

TEST(Workload, BecomesTrialsAndThenAnExperimentOfTheSameCases) {
  const Experiment workload = testing::read_benchmark(
      "operator: query, query: [ssb/q1.1, ssb/q2.1], scale_factor: 0.01, placement.lineorder: [device, "
      "host], streams: 2",
      workload_overrides());
  const std::vector<Task> tasks = tasks_of(workload.cases);
  ASSERT_EQ(tasks.size(), 2);
  Layout layout;
  for (const Task& task : tasks) {
    for (const Task::Column& column : task.columns) layout[column.name] = {placements::pinned_copy};
  }
  layout.at("lineorder.lo_partkey") = {placements::device, Encoding::packed};
  const Advice advice{1 << 20, Choice{layout, 0, 0}};
  const auto file = testing::write_user_file(
      "advice.yaml", experiment_json(workload.resolved_json, workload.cases, {{"1MiB", advice}}));
  const Experiment advised = read_experiment(file, operator_descriptions());

  EXPECT_EQ(testing::column_of(advised, "encoding.lineorder.lo_partkey"), "- packed");
  for (std::size_t task = 0; task < tasks.size(); ++task) {
    const Case trial = case_of(workload.cases[task], {task, layout, advice.budget});
    EXPECT_EQ(testing::as_received(trial).id(), trial.id());
    for (const Case* c : {&trial, &advised.cases.at(task)}) {
      EXPECT_EQ(c->integer("device_memory_limit"), 1 << 20);
      EXPECT_EQ(c->integer("streams"), 2);
      for (const Task::Column& column : tasks[task].columns) {
        const std::string role = column.name.substr(0, column.name.find('.'));
        const std::string name = column.name.substr(role.size() + 1);
        EXPECT_EQ((Storage{c->placement(role, name), c->encoding(role, name)}), layout.at(column.name))
            << column.name;
      }
    }
  }
}

}  // namespace
}  // namespace opsweep::advice
