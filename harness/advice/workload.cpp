#include "harness/advice/workload.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "harness/measure/operator.hpp"
#include "harness/results/json.hpp"
#include "harness/results/statistics.hpp"

namespace opsweep::advice {
namespace {

constexpr i64 kTrialRepetitions = 3;

/// Calls `visit(role, name, column)` for each column that the case reads.
template <class Visit>
void for_each_column(const Case& c, Visit visit) {
  for (const Relation& input : c.description().implementation->inputs(c)) {
    for (const Column& column : input.columns) visit(input.name, input.name_of(column), column);
  }
}

/// Writes the key of a role whose columns agree, and else those of its columns. Defaults are left out.
template <class Spell>
void write_keys(Json& benchmark, const std::string& family, const std::map<std::string, Layout>& roles,
                Spell spell) {
  for (const auto& [role, columns] : roles) {
    const auto write = [&](const std::string& part, const Storage& storage) {
      if (spell(storage) != spell(Storage{})) benchmark[fmt::format("{}.{}", family, part)] = spell(storage);
    };
    const Storage& first = columns.begin()->second;
    if (std::ranges::all_of(columns,
                            [&](const auto& column) { return spell(column.second) == spell(first); })) {
      write(role, first);
    } else {
      for (const auto& [name, storage] : columns) write(name, storage);
    }
  }
}

}  // namespace

std::vector<std::string> workload_overrides() {
  return {"placement=pinned+copy", "encoding=plain", "device_memory_limit=auto"};
}

std::vector<Task> tasks_of(const std::vector<Case>& cases) {
  std::vector<Task> tasks;
  std::map<Column::Identity, std::size_t> data;
  for (const Case& c : cases) {
    Task& task = tasks.emplace_back();
    for_each_column(c, [&](const std::string& /*role*/, const std::string& name, const Column& column) {
      task.columns.push_back(
          {name, data.try_emplace(column.identity(), data.size()).first->second, column.bytes()});
    });
    if (c.runs_on_cpu() || task.columns.empty()) {
      throw InputError(
          fmt::format("{} {} reads no column on the GPU, so there is nothing to advise; leave it out, as "
                      "with --set variant=auto",
                      c.description().name, c.variant().name));
    }
  }
  return tasks;
}

Case case_of(const Case& task, const Trial& trial) {
  Case c(task.description(), task.variant().name, task.benchmark());
  for (const auto& [parameter, value, given] : task.settings()) {
    if (given && parameter->name != "counters") c.set(parameter->name, value);
  }
  c.set("repetitions", kTrialRepetitions).set("rounds", std::int64_t{1});
  if (trial.budget) c.set("device_memory_limit", static_cast<i64>(*trial.budget));
  for (const Case::Placed& placed : task.placements()) {
    if (placed.given && placed.role->kind != Role::input) c.place(placed.name(), placed.placement);
  }
  for_each_column(task, [&](const std::string& /*role*/, const std::string& name, const Column& /*column*/) {
    c.place(name, trial.layout.at(name).placement).encode(name, trial.layout.at(name).encoding);
  });
  return c.resolve();
}

std::optional<Measured> measured_in(const Outcome& outcome) {
  const std::optional<Timing> timing = timing_of(outcome);
  if (!timing) return std::nullopt;
  const u64 peak = std::stoull(outcome.details.at("peak_device_bytes"));
  return Measured{timing->ms.median, peak - outcome.gpu_input_bytes.value_or(0), outcome.column_bytes};
}

std::string experiment_json(const std::string& workload_json, const std::vector<Case>& cases,
                            const std::vector<std::pair<std::string, Advice>>& named) {
  Json experiment = Json::parse(workload_json);
  const Json workload = std::exchange(experiment["benchmarks"], Json::array());
  experiment.erase("device_memory_limit");
  for (const auto& [name, advice] : named) {
    if (!advice.best) continue;
    for (const Json& original : workload) {
      const std::string own_name = original.value("name", "");
      Json benchmark{
          {"name", workload.size() == 1 || own_name.empty() ? name : fmt::format("{} {}", name, own_name)}};
      for (const auto& [key, value] : original.items()) {
        if (key != "name" && key != "placement" && key != "encoding") benchmark[key] = value;
      }
      benchmark["device_memory_limit"] = name;
      std::map<std::string, Layout> roles;
      for (const Case& c : cases) {
        if (c.benchmark() != own_name || c.description().name != original.value("operator", "")) continue;
        for_each_column(c, [&](const std::string& role, const std::string& column, const Column& /*values*/) {
          roles[role][column] = advice.best->layout.at(column);
        });
      }
      write_keys(benchmark, "placement", roles,
                 [](const Storage& one) { return std::string(one.placement.name); });
      write_keys(benchmark, "encoding", roles,
                 [](const Storage& one) { return std::string(name_of(one.encoding)); });
      experiment["benchmarks"].push_back(std::move(benchmark));
    }
  }
  return experiment.dump(1);
}

}  // namespace opsweep::advice
