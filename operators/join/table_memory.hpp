#pragma once

#include <fmt/core.h>

#include "operators/join/arguments.hpp"
#include "operators/join/join_job.hpp"

namespace opsweep {

/// What a hash table on the GPU takes for each row, besides its slots.
template <class Table>
constexpr u64 kListBytes =
    kHoldsLists<Table> ? sizeof(Repeat<typename Table::Key>) + sizeof(typename Table::Key) : 0;

/// A full join notes for each place of a table whether it was hit.
inline u64 hit_bytes(const JoinJob& job) { return job.kind() == JoinKind::full ? 1 : 0; }

template <class Table>
u64 hash_table_bytes(const JoinJob& job, u64 size, u64 rows) {
  return (size + 1) * (sizeof(typename Table::Slot) + hit_bytes(job)) + rows * kListBytes<Table>;
}

/// A table that is sized from a sample is given up if it gets so many times the keys.
constexpr u64 kSampledKeysMargin = 2;

/// Each thread that is running may add one more key before it learns of that.
inline u64 slots_for_sampled_keys(u64 keys, const GpuLimits& gpu) {
  return table_size_above(kSampledKeysMargin * keys * 3 / 2 +
                          u64{gpu.multiprocessors} * gpu.threads_per_multiprocessor);
}

/// Wide rows have modules of their own, so that the driver compiles them only for those who use them.
template <class Source>
std::string module_for(const std::string& family) {
  return (kIsWide<Source> ? "wide_" : "join_") + family;
}

/// The slots of a join's one hash table, which it notes as `detail.table_slots`.
template <class Slot>
u64 noted_slots(const JoinJob& job) {
  const u64 slots = job.slots(sizeof(Slot));
  job.workspace.note("table_slots", slots);
  return slots;
}

/// The size of a join's one table on the GPU, whatever its kind.
template <class Table>
u64 table_size(const JoinJob& job) {
  if constexpr (requires(Table table) { table.min_key; }) {
    return job.narrow_key_range().value();
  } else {
    return noted_slots<typename Table::Slot>(job);
  }
}

/// The host's side of a table in memory that the GPU can reach.
template <class Table>
class GpuTable {
  using T = typename Table::Key;

 public:
  /// A table of `size` slots for `rows` rows, placed as `role` is.
  GpuTable(const JoinJob& job, const std::string& role, u64 size, u64 rows) {
    Workspace& workspace = job.workspace;
    table_.size = size;
    if constexpr (requires { table_.min_key; }) table_.min_key = static_cast<T>(job.build_keys().min);
    if constexpr (requires { table_.slots; }) {
      const auto slots = workspace.allocate<typename Table::Slot>(role, size + 1);
      table_.slots = address_of(slots);
      to_clear_ = slots.template cast<std::byte>();
    } else {
      table_.values = address_of(workspace.allocate<T>(role, size));
    }
    hits_ = workspace.allocate<u8>(role, (size + 1) * hit_bytes(job));
    if constexpr (kHoldsLists<Table>) {
      if (rows > Table::kMaxRows)
        throw Unsupported(
            fmt::format("one table lists at most {} build rows; use radix or spilling", Table::kMaxRows));
      table_.repeats = address_of(workspace.allocate<Repeat<T>>(role, rows));
      table_.rests = address_of(workspace.allocate<T>(role, rows));
      counts_ = workspace.allocate_on_device<ListCounts>(1);
      table_.counts = address_of(counts_);
      shape_ = {static_cast<u32>(std::min<u64>(rows / kListThreads + 1, 8 * workspace.gpu().multiprocessors)),
                kListThreads};
      for (const char* step : {"reserve", "place"})
        finishing_.push_back(workspace.kernel<Table>("join_lists", entry_for<T>(step)));
    }
  }

  [[nodiscard]] const Table& view() const { return table_; }
  [[nodiscard]] u64 slot_bytes() const { return to_clear_.size(); }

  /// Has a full join's probes note their hits in this table.
  template <class Output>
  [[nodiscard]] Output with_hits(Output output) const {
    output.round.hits = hits_.empty() ? nullptr : address_of(hits_);
    return output;
  }

  /// A hash table in the first of these slots.
  [[nodiscard]] GpuTable shrunk_to(u64 size) const {
    GpuTable smaller = *this;
    smaller.table_.size = std::min(size, table_.size);
    smaller.to_clear_ = to_clear_.subspan(0, (smaller.table_.size + 1) * sizeof(typename Table::Slot));
    smaller.hits_ = hits_.subspan(0, std::min(hits_.size(), size + 1));
    return smaller;
  }

  void clear(const Stream& stream) const {
    fill(stream, to_clear_, 0);
    fill(stream, hits_, 0);
    fill(stream, counts_, 0);
  }

  /// Comes between the last insertion and the first probe.
  void finish_building(const Stream& stream) const {
    for (const Kernel<Table>& step : finishing_) step.launch(stream, shape_, table_);
  }

 private:
  Table table_{};
  LaunchableSpan<std::byte> to_clear_;
  LaunchableSpan<u8> hits_;
  LaunchableSpan<ListCounts> counts_;
  LaunchShape shape_;
  std::vector<Kernel<Table>> finishing_;
};

/// Calls `use(Table{})` with the kind of hash table that the build keys and the output call for.
template <class T, class Use>
auto with_hash_table(const JoinJob& job, Use use) {
  if (job.build_keys().is_unique) return use(UniqueTable<T>{});
  return job.folds() ? use(FoldedTable<T>{}) : use(ListTable<T>{});
}

/// For build keys that have a `narrow_key_range`.
template <template <class> class Join, class... Arguments>
std::unique_ptr<Workload> make_with_direct_table(const Job& any_job, Arguments... arguments) {
  return with_key_type(any_job, [&]<class T>(const JoinJob& job, T) -> std::unique_ptr<Workload> {
    if (job.narrow_key_range() == job.build_rows())
      return std::make_unique<Join<PerfectTable<T>>>(job, arguments...);
    return std::make_unique<Join<GappedTable<T>>>(job, arguments...);
  });
}

template <template <class> class Join, class... Arguments>
std::unique_ptr<Workload> make_with_hash_table(const Job& any_job, Arguments... arguments) {
  return with_key_type(any_job, [&]<class T>(const JoinJob& job, T) {
    return with_hash_table<T>(job, [&]<class Table>(Table) -> std::unique_ptr<Workload> {
      return std::make_unique<Join<Table>>(job, arguments...);
    });
  });
}

}  // namespace opsweep
