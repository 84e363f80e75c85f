// Between an experiment and the search: its cases as tasks, trials as cases, and advice as an experiment
// again.
#pragma once

#include "harness/advice/search.hpp"
#include "harness/experiment/experiment.hpp"
#include "harness/results/outcome.hpp"

namespace opsweep::advice {

/// The overrides that make an experiment a workload. They end its own sweeps of what the search chooses, and
/// keep the settings of copies.
std::vector<std::string> workload_overrides();

/// Throws InputError for a case whose columns cannot be placed.
std::vector<Task> tasks_of(const std::vector<Case>& cases);

/// `task` is the case of the trial's task, and must outlive the result.
Case case_of(const Case& task, const Trial& trial);
std::optional<Measured> measured_in(const Outcome& outcome);

/// The JSON of an experiment that has the workload's benchmarks once for each budget, stored as its `best`.
/// Their names start with the budget's `names`.
std::string experiment_json(const std::string& workload_json, const std::vector<Case>& cases,
                            const std::vector<std::pair<std::string, Advice>>& named);

}  // namespace opsweep::advice
