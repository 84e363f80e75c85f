// The variants auto, shared_memory, global and partitioned.
#include <optional>

#include "operators/common/machine_costs.hpp"
#include "operators/group_by/partitioned_groups.hpp"

namespace opsweep {
namespace {

// Up to here, tables for a group a row cost less than finding out how many there are.
constexpr u64 kMaxRowsUnsampled = 3 << 19;
// With so few rows to a block, a large shared table would hold most only to pass them on.
constexpr u64 kUnsampledSharedGroups = 96;

template <class T>
class HashGroupBy final : public Workload {
 public:
  explicit HashGroupBy(const Job& job)
      : variant_(job.settings.variant().name),
        machine_(job.workspace),
        estimator_(job.workspace),
        global_(job, slots_for_any_groups(job.input().rows()) + 1),
        shared_(job, job.input().rows() <= kMaxRowsUnsampled ? kUnsampledSharedGroups : kAnyGroups),
        may_prefetch_(may_prefetch(job)),
        add_rows_(job.workspace.kernel<GlobalGroupArguments<T>>("group_by_global", entry_for<T>("rows"))),
        add_runs_(job.workspace.kernel<GlobalGroupArguments<T>>("group_by_global", entry_for<T>("runs"))) {
    job.workspace.whole_input("input");
    if (variant_ == "partitioned" || (variant_ == "auto" && job.input().rows() > kMaxRowsUnsampled))
      partitioned_.emplace(job);
  }

  void run(Run& run) override {
    run.phase("estimate");
    const ColumnRows<T> input = rows_of<T>(run.whole_input("input"));
    const Estimate estimate = estimate_groups(run.stream(), {input.keys, input.rows});
    const std::string algorithm = variant_ == "auto" ? estimate.best_algorithm() : variant_;
    if (algorithm == "partitioned") {
      partitioned_->group(run, input, estimate.groups, estimator_, global_);
    } else {
      run.phase("group");
      global_.group(run, estimate.groups, [&](const GlobalGroups<T>& table) {
        if (algorithm == "global") {
          (estimate.has_long_runs ? add_runs_ : add_rows_)
              .launch(run.stream(), global_shape(input.rows), {input, may_prefetch_, table});
        } else {
          shared_.add_rows(run.stream(), input, input.rows, 0, estimate.groups, table, global_.output());
        }
      });
    }
    run.details["algorithm"] = algorithm;
    run.details["estimated_groups"] = std::to_string(estimate.groups);
  }

  [[nodiscard]] Result observe() const override { return observe_groups(global_.output()); }

 private:
  struct Estimate {
    u64 groups;
    bool suits_shared_memory;
    bool has_long_runs = false;

    [[nodiscard]] std::string best_algorithm() const {
      if (suits_shared_memory) return "shared_memory";
      return has_long_runs ? "global" : "partitioned";
    }
  };

  [[nodiscard]] Estimate estimate_groups(const Stream& stream, LaunchableSpan<const T> keys) const {
    if (keys.size() <= kMaxRowsUnsampled) return {keys.size(), true};
    estimator_.start_sample(stream, keys);
    const KeySample sample = estimator_.finish_sample();
    const bool has_long_runs = sample.run_share() * MachineCosts::kBytesPerRun <= sizeof(Pair<T>);
    // Rare keys need no room, but some take it before a frequent one comes.
    const bool holds_frequent_keys =
        sample.distinct_keys - sample.single_keys / 2 <= shared_.comfortable_groups();
    if (holds_frequent_keys && sample.missed_share() * MachineCosts::kBytesPerMiss <= sizeof(Pair<T>))
      return {sample.likely_groups(keys.size()), true, has_long_runs};
    const std::optional<u64> even = sample.even_groups(keys.size());
    if (even && (!partitioned_ || has_long_runs || partitioned_->is_safe_guess(*even)))
      return {*even, !has_long_runs && crowding_beats_partitioning(*even), has_long_runs};
    const u64 groups = estimator_.sketch(stream, keys);
    return {groups,
            groups <= shared_.comfortable_groups() || (!has_long_runs && crowding_beats_partitioning(groups)),
            has_long_runs};
  }

  /// Whether it is quicker to overfill the shared tables, and send the rest of the rows to the global one.
  [[nodiscard]] bool crowding_beats_partitioning(u64 groups) const {
    const double missed = shared_.missed_share(groups);
    // With more, the global table might outgrow the L2.
    constexpr double kMaxMissed = 0.9;
    return partitioned_ && missed < kMaxMissed &&
           machine_.crowded_shared_add + missed * machine_.add_to_group <
               partitioned_->ns_per_row(groups, machine_);
  }

  [[nodiscard]] LaunchShape global_shape(u64 rows) const {
    const u64 tiles = rows / (kGlobalGroupThreads * kGroupRowsPerThread<T>);
    return {static_cast<u32>(std::clamp<u64>(tiles, 1, 32 * shared_.max_blocks())), kGlobalGroupThreads};
  }

  std::string variant_;
  MachineCosts machine_;
  CardinalityEstimator<T> estimator_;
  GlobalGroupTable<T> global_;
  SharedGroupTables<ColumnRows<T>> shared_;
  std::optional<PartitionedGroups<T>> partitioned_;
  bool may_prefetch_;
  Kernel<GlobalGroupArguments<T>> add_rows_;
  Kernel<GlobalGroupArguments<T>> add_runs_;
};

/// Whether `auto` is to take the input as it arrives.
bool prefers_streaming(const Job& job) {
  const Workspace& workspace = job.workspace;
  const FeedShape& input = workspace.input("input");
  // Streaming saves memory, but no copy overlaps its last chunk, which may be slow.
  constexpr u64 kMinStreamedChunks = 12;
  const bool is_sampled = input.rows > kMaxRowsUnsampled;
  const bool arrives_slowly =
      input.is_read_over_link() || (input.chunks() >= kMinStreamedChunks && !input.stays);
  if (is_sampled && arrives_slowly && workspace.is_on_device("table")) return true;
  constexpr u64 kMaxCounterBytes = 128 << 20;
  const u64 input_bytes = input.rows * 2 * job.input().columns.front().value_bytes();
  const u64 scratch = is_sampled && workspace.is_on_device("scratch")
                          ? input_bytes * 5 / 2 + std::min(input_bytes, kMaxCounterBytes)
                          : 0;
  const u64 table =
      workspace.is_on_device("table") ? slots_for_any_groups(input.rows) * sizeof(GroupSlot<i64>) : 0;
  return input.device_bytes_to_stay() + scratch + table + kMaxEstimatorBytes >
         device_bytes_beside_output(job);
}

}  // namespace

std::unique_ptr<Workload> make_hash_group_by(const Job& job) { return make_for_width<HashGroupBy>(job); }

std::unique_ptr<Workload> make_auto_group_by(const Job& job) {
  return prefers_streaming(job) ? make_streaming_group_by(job) : make_hash_group_by(job);
}

}  // namespace opsweep
