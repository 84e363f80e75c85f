// The variants auto, shared_memory, global and partitioned.
#include <optional>

#include "operators/group_by/cardinality.hpp"
#include "operators/group_by/partitioned_groups.hpp"

namespace opsweep {
namespace {

// Up to here, tables for a group a row cost less than finding out how many there are.
constexpr u64 kMaxRowsUnsampled = 1 << 20;
// Each row that misses the shared table holds up its warp for a trip to global memory.
constexpr double kMaxSpilledShare = 1.0 / 32;

template <class T>
class HashGroupBy final : public Workload {
 public:
  explicit HashGroupBy(const Job& job)
      : variant_(job.settings.variant().name),
        estimator_(job.workspace),
        global_(job),
        shared_(job),
        group_globally_(
            job.workspace.kernel<GlobalGroupArguments<T>>("group_by_global", entry_for<T>("group"))) {
    job.workspace.whole_input("input");
    if (variant_ == "partitioned" || (variant_ == "auto" && job.input().rows() > kMaxRowsUnsampled))
      partitioned_.emplace(job);
  }

  void run(Run& run) override {
    run.phase("estimate");
    const ColumnRows<T> input = rows_of<T>(run.whole_input("input"));
    const Estimate estimate = estimate_groups(run.stream(), {input.keys, input.rows});
    std::string algorithm = variant_;
    if (variant_ == "auto") algorithm = estimate.suits_shared_memory ? "shared_memory" : "partitioned";
    if (algorithm == "partitioned") {
      partitioned_->group(run, input, estimate.groups, estimator_, global_);
    } else {
      run.phase("group");
      global_.group(run, estimate.groups, [&](const GlobalGroups<T>& table) {
        if (algorithm == "global") {
          group_globally_.launch(run.stream(), global_shape(input.rows), {input, table});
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
  };

  [[nodiscard]] Estimate estimate_groups(const Stream& stream, LaunchableSpan<const T> keys) const {
    if (keys.size() <= kMaxRowsUnsampled) return {keys.size(), true};
    const KeySample sample = estimator_.sample(stream, keys);
    const std::optional<u64> even = sample.even_groups(keys.size());
    if (sample.distinct_keys <= shared_.comfortable_groups() && sample.missed_share() <= kMaxSpilledShare) {
      return {even.value_or(sample.max_groups(keys.size())), true};
    }
    if (even && (!partitioned_ || partitioned_->is_safe_guess(*even))) return {*even, false};
    const u64 groups = estimator_.sketch(stream, keys);
    return {groups, groups <= shared_.comfortable_groups()};
  }

  [[nodiscard]] LaunchShape global_shape(u64 rows) const {
    const u64 tiles = rows / (kGlobalGroupThreads * kGroupRowsPerThread<T>);
    return {static_cast<u32>(std::clamp<u64>(tiles, 1, 32 * shared_.max_blocks())), kGlobalGroupThreads};
  }

  std::string variant_;
  CardinalityEstimator<T> estimator_;
  GlobalGroupTable<T> global_;
  SharedGroupTables<ColumnRows<T>> shared_;
  std::optional<PartitionedGroups<T>> partitioned_;
  Kernel<GlobalGroupArguments<T>> group_globally_;
};

}  // namespace

std::unique_ptr<Workload> make_hash_group_by(const Job& job) { return make_for_width<HashGroupBy>(job); }

}  // namespace opsweep
