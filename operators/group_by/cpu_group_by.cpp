// The variant cpu: a table for each thread while the groups fit its cache, else partitions.
#include <omp.h>

#include <atomic>
#include <bit>

#include "harness/measure/run.hpp"
#include "operators/common/partitioner/cpu_partitioner.hpp"
#include "operators/group_by/arguments.hpp"
#include "operators/group_by/variants.hpp"

namespace opsweep {
namespace {

/// Linear probing that grows as needed. It keeps its memory from one use to the next.
template <class T>
class alignas(64) CpuGroups {
 public:
  [[nodiscard]] u64 size() const { return used_.size(); }

  void add(T key, u64 sum) {
    const u64 mask = slots_.size() - 1;
    u64 index = scale_to(mixed_hash(key), slots_.size());
    while (slots_[index].is_used && slots_[index].key != key) index = (index + 1) & mask;
    if (slots_[index].is_used) {
      slots_[index].sum += sum;
      return;
    }
    slots_[index] = {sum, key, true};
    used_.push_back(index);
    if (2 * used_.size() > slots_.size()) grow();
  }

  /// Passes each group to `take(key, sum)`, and forgets it.
  template <class Take>
  void drain(Take take) {
    for (const u64 index : used_) {
      take(slots_[index].key, slots_[index].sum);
      slots_[index].is_used = false;
    }
    used_.clear();
  }

 private:
  struct Slot {
    u64 sum;
    T key;
    bool is_used;
  };

  [[gnu::noinline]] void grow() {
    CpuGroups larger;
    larger.slots_.resize(2 * slots_.size());
    drain([&](T key, u64 sum) { larger.add(key, sum); });
    *this = std::move(larger);
  }

  std::vector<Slot> slots_ = std::vector<Slot>(1 << 14);
  std::vector<u64> used_;
};

template <class T>
class CpuGroupBy final : public Workload {
  static constexpr u64 kMaxGroupsInCache = 1 << 15;
  static constexpr u32 kMaxRadixBits = 12;

 public:
  explicit CpuGroupBy(const Job& job)
      : threads_(job.workspace.threads()),
        partitioner_(job.workspace,
                     Radix<T>::of_hash(std::clamp<u32>(std::bit_width(job.input().rows() / kMaxGroupsInCache),
                                                       6, kMaxRadixBits))),
        rows_(job.workspace.allocate_on_host<Pair<T>>(Role::scratch, job.input().rows())),
        keys_(job.workspace.allocate_on_host<T>(Role::output, job.output_rows)),
        sums_(job.workspace.allocate_on_host<u64>(Role::output, job.output_rows)) {}

  void run(Run& run) override {
    const auto keys = run.host_column<T>("input", 0);
    const auto values = run.host_column<T>("input", 1);
    tables_.resize(threads_);
    groups_ = 0;
    run.phase("group");
    if (group_in_cache(keys, values)) return;
    run.phase("partition");
    partitioner_.count(keys);
    partitioner_.scatter(keys, values, rows_.data());
    run.phase("group");
    group_partitions();
  }

  [[nodiscard]] Result observe() const override { return observe_groups(keys_, sums_, groups_); }

 private:
  /// Gives up, leaving the tables empty, as soon as one outgrows the cache.
  bool group_in_cache(std::span<const T> keys, std::span<const T> values) {
    constexpr u64 kBlockRows = 1 << 12;
    std::atomic<bool> fits = true;
#pragma omp parallel for num_threads(threads_) schedule(static)
    for (u64 first = 0; first < keys.size(); first += kBlockRows) {
      if (!fits) continue;
      CpuGroups<T>& table = tables_[omp_get_thread_num()];
      const u64 end = std::min(first + kBlockRows, keys.size());
      for (u64 row = first; row < end; ++row) table.add(keys[row], values[row]);
      if (table.size() > kMaxGroupsInCache) fits = false;
    }
    for (CpuGroups<T>& table : tables_) {
      table.drain([&](T key, u64 sum) {
        if (fits) merged_.add(key, sum);
      });
    }
    write_out(merged_);
    return fits;
  }

  void group_partitions() {
    const std::span<const u64> offsets = partitioner_.offsets();
#pragma omp parallel for num_threads(threads_) schedule(dynamic)
    for (u64 partition = 1; partition < offsets.size(); ++partition) {
      CpuGroups<T>& table = tables_[omp_get_thread_num()];
      for (u64 i = offsets[partition - 1]; i < offsets[partition]; ++i)
        table.add(rows_[i].key, rows_[i].payload);
      write_out(table);
    }
  }

  void write_out(CpuGroups<T>& table) {
    u64 position = groups_.fetch_add(table.size());
    table.drain([&](T key, u64 sum) {
      if (position >= keys_.size()) return;
      keys_[position] = key;
      sums_[position++] = sum;
    });
  }

  int threads_;
  CpuPartitioner<T> partitioner_;
  std::span<Pair<T>> rows_;
  std::span<T> keys_;
  std::span<u64> sums_;
  std::vector<CpuGroups<T>> tables_;  ///< One a thread.
  CpuGroups<T> merged_;
  std::atomic<u64> groups_ = 0;
};

}  // namespace

std::unique_ptr<Workload> make_cpu_group_by(const Job& job) { return make_for_width<CpuGroupBy>(job); }

}  // namespace opsweep
