#pragma once

#include "harness/measure/cache_flush.hpp"
#include "harness/measure/column_store.hpp"
#include "harness/measure/input_watch.hpp"
#include "harness/measure/launch_gate.hpp"
#include "harness/measure/run.hpp"
#include "harness/measure/workspace.hpp"

namespace opsweep {

/// One case, set up: its data placed, its workload ready to be verified and timed.
class Measurement {
 public:
  /// `gpu` is null for a CPU variant.
  Measurement(const Case& c, const std::vector<Input>& inputs, const Reference& reference, const Site& site,
              ColumnStore& columns, CacheFlush& cache, Gpu* gpu, Runs runs);

  /// Verifies, times and verifies again. Throws CaseFailure on a wrong result.
  void take(Outcome& outcome);

 private:
  void place(const Input& input, const Site& site, ColumnStore& columns);
  void watch_inputs();
  void rehearse();
  void poison();
  void restore_starting_state();
  std::vector<std::pair<std::string, double>> run_once();
  void warm_up();
  void try_gate(double ungated_ms);
  void time_repetitions(Outcome& outcome);
  [[nodiscard]] bool is_paced_by_cpu() const;
  void check_side_effects();
  [[nodiscard]] Answers compare_with_reference() const;
  Answers verify(std::string_view when);
  [[nodiscard]] Details details() const;

  const Case& case_;
  const Reference& reference_;
  CacheFlush& cache_;
  Gpu* gpu_;
  Runs runs_;
  const std::vector<Input>& tables_;
  Workspace workspace_;
  std::unique_ptr<Workload> workload_;
  TransferTimes transfers_;
  std::map<std::string, Run::PlacedInput> inputs_;
  std::vector<const Allocation*> buffers_;
  bool moves_chunks_ = false;
  Timeline timeline_;
  Run run_;
  std::optional<LaunchGate> gate_;
  std::optional<InputWatch> watch_;  ///< For a user's module.
};

}  // namespace opsweep
