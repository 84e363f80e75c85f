// The variant streaming, which reads the input once and keeps none of it.
#include <optional>

#include "operators/group_by/streaming/spilled_groups.hpp"

namespace opsweep {
namespace {

template <class T>
class StreamingGroupBy final : public Workload {
  static constexpr u64 kSliceRows = 1 << 22;
  /// Clearing and collecting a table for a group a row would add a tenth to the link's time. This one comes
  /// first.
  static constexpr u64 kStartingSize = 4 * kSliceRows;
  /// Searches get so long when a table is about four fifths full.
  static constexpr u64 kMaxProbes = 512;
  static constexpr u64 kSampledSlots = 512;
  /// The global table keeps up with the link but for frequent keys, and the link would idle while a large
  /// shared one drains.
  static constexpr u64 kFewGroups = 32;

 public:
  explicit StreamingGroupBy(const Job& job)
      : full_size_(slots_for_any_groups(job.input().rows())),
        starting_slots_(full_size_ > 2 * kStartingSize ? kStartingSize + 2 : 0),
        spill_(spill_unless_roomy(job)),
        global_(job, spill_ ? spill_->table_slots(job) : starting_slots_ + full_size_ + 1),
        shared_(job, job.workspace.input("input").starts_on_host() ? kFewGroups : kAnyGroups),
        sample_(job.workspace, kSampledSlots),
        regroup_(job.workspace.kernel<RegroupArguments<T>>("group_by_global", entry_for<T>("regroup"))) {
    if (spill_) spill_->set_output(job.workspace, global_.output());
    job.workspace.note("algorithm", "streaming");
  }

  void run(Run& run) override {
    run.phase("group");
    if (spill_) {
      if (!group_within(run, global_.max_size())) spill_->group(run, global_);
    } else if (starting_slots_ == 0 || !group_within(run, kStartingSize)) {
      group_within(run, full_size_);
    }
  }

  [[nodiscard]] Result observe() const override { return observe_groups(global_.output()); }

 private:
  [[nodiscard]] std::optional<SpilledGroups<T>> spill_unless_roomy(const Job& job) const {
    const u64 bytes = (starting_slots_ + full_size_ + 1) * sizeof(GroupSlot<T>);
    if (!job.workspace.is_on_device("table") || bytes <= device_bytes_beside_output(job)) return std::nullopt;
    return std::optional<SpilledGroups<T>>(std::in_place, job);
  }

  /// Groups the input in a table of `size` slots, or in the one that it grows into. Says whether there was
  /// room.
  bool group_within(Run& run, u64 size) {
    const Stream& stream = run.stream();
    global_.clear_counters(stream);
    GlobalGroups<T> table = global_.cleared(stream, size, size >= full_size_ ? size : kMaxProbes);
    const u64 rows_per_sample = std::min(kSliceRows, size / 3);
    u64 unsampled_rows = 0;
    std::optional<double> load;
    const bool took_all = for_each_slice<T>(run, "input", kSliceRows, [&](const ColumnRows<T>& rows) {
      shared_.add_rows(stream, rows, rows.rows, 0, kAnyGroups, table, global_.output());
      unsampled_rows += rows.rows;
      if (table.table.size >= full_size_ || unsampled_rows < rows_per_sample) return true;
      unsampled_rows = 0;
      // It is the sample before this one, so that the GPU has work while the CPU waits.
      const double earlier_load = load.value_or(0);
      load = load ? sampled_load() : 0;
      if (spill_ && *load + 2 * std::max(*load - earlier_load, 0.0) > 0.9) return false;
      // The rows since then and those until the next look could add a half.
      if (!spill_ && *load > 0.2) table = grown(stream, table);
      sample_.post(stream, LaunchableSpan<const GroupSlot<T>>::from_raw(table.table.slots, kSampledSlots));
      return true;
    });
    if (!took_all) return false;
    if (size < full_size_) {
      global_.post_overflow(stream);
      if (spill_ && global_.has_overflowed()) return false;
    }
    global_.collect(stream, table, global_.output());
    return size >= full_size_ || !global_.has_overflowed();
  }

  [[nodiscard]] double sampled_load() const {
    return 1 - static_cast<double>(std::ranges::count(sample_.wait(), 0, &GroupSlot<T>::key)) / kSampledSlots;
  }

  [[nodiscard]] GlobalGroups<T> grown(const Stream& stream, const GlobalGroups<T>& table) const {
    const GlobalGroups<T> larger = global_.cleared(stream, full_size_, full_size_, starting_slots_);
    regroup_.launch(stream, {kStartingSize / kGlobalGroupThreads + 1, kGlobalGroupThreads}, {table, larger});
    return larger;
  }

  u64 full_size_;
  u64 starting_slots_;
  std::optional<SpilledGroups<T>> spill_;
  GlobalGroupTable<T> global_;
  SharedGroupTables<ColumnRows<T>> shared_;
  Mailbox<GroupSlot<T>> sample_;
  Kernel<RegroupArguments<T>> regroup_;
};

}  // namespace

std::unique_ptr<Workload> make_streaming_group_by(const Job& job) {
  return make_for_width<StreamingGroupBy>(job);
}

}  // namespace opsweep
