#pragma once

#include <optional>

#include "operators/common/mailbox/mailbox.hpp"
#include "operators/join/costs.hpp"
#include "operators/join/wide/input_rows.hpp"
#include "operators/join/wide/payload_costs.hpp"

namespace opsweep {

/// Estimates the pairs of a join. All build keys are looked up among a sample of the probe keys, since a
/// sample of those too could miss the one key that most probe rows have.
template <class T>
class MatchSample {
 public:
  explicit MatchSample(Workspace& workspace)
      : max_blocks_(3 * workspace.gpu().multiprocessors),
        slots_(workspace.allocate_on_device<Slot<T, u64>>(kSlots + 1)),
        pairs_(workspace.allocate_on_device<Totals>(1)),
        counted_(workspace, 1),
        sample_(workspace.kernel<MatchSampleArguments<T>>("wide_prepare", entry_for<T>("sample_probes"))),
        count_(workspace.kernel<MatchSampleArguments<T>>("wide_prepare", entry_for<T>("count_pairs"))) {}

  /// It takes at least kSampledProbes probe keys, and waits for the GPU.
  [[nodiscard]] u64 pairs(const Stream& stream, LaunchableSpan<const T> build,
                          LaunchableSpan<const T> probe) const {
    const HashTable<T, u64> table{address_of(slots_), kSlots};
    fill(stream, slots_, 0);
    fill(stream, pairs_, 0);
    sample_.launch(stream, {1, kSampledProbes}, {table, probe});
    count_.launch(stream,
                  {static_cast<u32>(std::min(build.size() / (8 * kPairCountThreads) + 1, max_blocks_)),
                   kPairCountThreads},
                  {table, build, pairs_.data()});
    return counted_.read(stream, pairs_).front().sum * (probe.size() / kSampledProbes);
  }

 private:
  static constexpr u64 kSlots = u64{4} * kSampledProbes;

  u64 max_blocks_;
  LaunchableSpan<Slot<T, u64>> slots_;
  LaunchableSpan<Totals> pairs_;
  Mailbox<Totals> counted_;
  Kernel<MatchSampleArguments<T>> sample_;
  Kernel<MatchSampleArguments<T>> count_;
};

/// Decides for each side whether its payloads move. Without a sample, every probe row is taken to have a
/// partner.
template <class T>
class Materialiser {
 public:
  /// With no `passes`, the probe side is never reordered, and only the build side has a choice.
  Materialiser(const JoinJob& job, Materialise asked, u32 passes) {
    const FeedShape& build = job.workspace.input("build");
    // What is gathered must stay, and a table can be built while the rest of its rows arrive.
    if (asked == Materialise::automatic && passes == 0 && build.is_chunked()) asked = Materialise::move;
    double gain_ns = 0;
    for (const std::string role : {"build", "probe"}) {
      if (passes == 0 && role == "probe") continue;
      const PayloadCosts costs(job, role, passes);
      const Materialise likely = asked == Materialise::automatic ? costs.cheaper(job.probe_rows()) : asked;
      if (asked == Materialise::automatic)
        gain_ns += costs.ns(likely, 0) - costs.ns(Materialise::automatic, 0);
      sides_.emplace(role, Side{costs, likely});
    }
    // The sample is taken only where it may save several times its cost.
    const double sample_ns = MachineCosts::kSample +
                             2 * reading_ns(MachineCosts(job.workspace), build.columns.front(), build.rows);
    if (gain_ns > 2 * sample_ns && job.probe_rows() >= kSampledProbes &&
        !job.workspace.input("probe").is_chunked())
      sample_.emplace(job.workspace);
    for (auto& [role, side] : sides_) {
      side.may_move =
          side.way == Materialise::move || (sample_ && side.costs.cheaper(0) == Materialise::move);
      job.workspace.note(role + "_materialise", sample_ ? "sampled" : name_of(side.way));
    }
  }

  /// Whether memory is needed for moving.
  [[nodiscard]] bool may_move(const std::string& role) const { return sides_.at(role).may_move; }
  /// Of this run.
  [[nodiscard]] bool moves(const std::string& role) const { return sides_.at(role).way == Materialise::move; }

  /// The first step of a run. If it samples, it needs the build side whole.
  void choose(Run& run) {
    if (!sample_) return;
    run.phase("estimate");
    const Chunk build = run.whole_input("build");
    const u64 pairs = sample_->pairs(run.stream(), build.column<T>(0), run.whole_input("probe").column<T>(0));
    run.details["estimated_pairs"] = std::to_string(pairs);
    for (auto& [role, side] : sides_) {
      side.way = side.may_move ? side.costs.cheaper(pairs) : Materialise::gather;
      run.details[role + "_materialise"] = name_of(side.way);
    }
  }

 private:
  struct Side {
    PayloadCosts costs;
    Materialise way;
    bool may_move = false;
  };

  static std::string name_of(Materialise way) { return way == Materialise::move ? "move" : "gather"; }

  std::map<std::string, Side> sides_;
  std::optional<MatchSample<T>> sample_;
};

}  // namespace opsweep
