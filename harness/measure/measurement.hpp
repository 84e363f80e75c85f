#pragma once

#include "harness/measure/column_store.hpp"
#include "harness/measure/input_watch.hpp"
#include "harness/measure/run.hpp"
#include "harness/measure/workspace.hpp"
#include "harness/timing/timing_loop.hpp"

namespace opsweep {

/// One case, set up: its data placed, its workload ready to be verified and timed.
class Measurement {
 public:
  /// `gpu` is null for a CPU variant.
  Measurement(const Case& c, const Inputs& inputs, const Reference& reference, const Resources& resources,
              ColumnStore& columns, CacheFlush& cache, Gpu* gpu, Runs runs);

  /// Verifies, times and verifies again. Throws CaseFailure on a wrong result. `probe` is called just
  /// before the warm-up and just after the repetitions.
  void take(Outcome& outcome, const std::function<Ceilings()>& probe);

 private:
  void place(const Relation& input, ColumnStore& columns);
  void unpack_for_cpu();
  [[nodiscard]] TimingLoop::Work timed_work();
  void rehearse();
  void poison();
  PhaseMs run_once();
  void time_repetitions(Outcome& outcome);
  void read_counters(Outcome& outcome);
  void count_work(Outcome& outcome) const;
  void check_side_effects();
  Result verify(std::string_view when);
  [[nodiscard]] Details details() const;

  const Case& case_;
  const Reference& reference_;
  const Resources& resources_;
  Gpu* gpu_;
  Runs runs_;
  const Inputs& relations_;
  Workspace workspace_;
  std::unique_ptr<Workload> workload_;
  TransferTimes transfers_;
  std::optional<BusyTime> decoding_;  ///< If a feed decodes.
  std::map<std::string, Run::PlacedInput> inputs_;
  std::vector<const Allocation*> buffers_;
  bool moves_chunks_ = false;
  Timeline timeline_;
  Run run_;
  std::optional<TimingLoop> loop_;
  std::optional<InputWatch> watch_;  ///< For a user's module.
};

}  // namespace opsweep
