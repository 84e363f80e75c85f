// The joins on CPU threads: cpu through one table, and cpu_radix through a cache-sized table a thread.
#include <omp.h>

#include <bit>

#include "operators/join/cpu_output.hpp"
#include "operators/partition/cpu_partitioner.hpp"

namespace opsweep {
namespace {

/// Host memory for `count` equal tables.
template <class Table>
class HostTables {
  using Slot = typename Table::Slot;
  static constexpr bool kHasLinks = requires { typename Table::Link; };

 public:
  HostTables(Workspace& workspace, u64 count, u64 slots, u64 rows)
      : slots_each_(slots + 1),
        rows_each_(rows),
        slots_(workspace.allocate_on_host<Slot>("scratch", count * slots_each_)) {
    if constexpr (kHasLinks)
      links_ = workspace.allocate_on_host<typename Table::Link>("scratch", count * rows).data();
  }

  [[nodiscard]] std::span<Slot> slots(u64 index) const {
    return slots_.subspan(index * slots_each_, slots_each_);
  }

  [[nodiscard]] Table table(u64 index, u32 used_hash_bits) const {
    Table table{{slots(index).data(), slots_each_ - 1, used_hash_bits}};
    if constexpr (kHasLinks) table.links = static_cast<typename Table::Link*>(links_) + index * rows_each_;
    return table;
  }

 private:
  u64 slots_each_;
  u64 rows_each_;
  std::span<Slot> slots_;
  void* links_ = nullptr;
};

template <class Table>
class OneTableCpuJoin final : public CpuJoin<typename Table::Key> {
  using T = typename Table::Key;

 public:
  explicit OneTableCpuJoin(const JoinJob& job)
      : CpuJoin<T>(job),
        threads_(job.workspace.threads()),
        tables_(job.workspace, 1, job.slots_for(job.build_rows()), job.build_rows()) {}

  void run(Run& run) override {
    const Table table = tables_.table(0, 0);
    run.phase("build");
    this->clear_output();
    for_each_morsel(tables_.slots(0).size(), [&](RowRange morsel) {
      std::ranges::fill(tables_.slots(0).subspan(morsel.begin, morsel.size()), typename Table::Slot{});
    });
    for_each_morsel_of(run, "build", [&](RowRange morsel, auto row) {
      this->for_each_row(table, morsel, row, [&](Row<T> build, u64 index) { table.insert(build, index); });
    });
    run.phase("probe");
    for_each_morsel_of(run, "probe", [&](RowRange morsel, auto row) { this->probe(table, morsel, row); });
  }

 private:
  template <class Visit>
  void for_each_morsel(u64 rows, Visit visit) const {
    constexpr u64 kMorselRows = 1 << 14;
#pragma omp parallel for num_threads(threads_) schedule(dynamic) if (rows > kMorselRows)
    for (u64 first = 0; first < rows; first += kMorselRows)
      visit(RowRange{first, std::min(rows, first + kMorselRows)});
  }

  template <class Visit>
  void for_each_morsel_of(const Run& run, const std::string& role, Visit visit) const {
    const auto keys = run.host_column<T>(role, 0);
    const auto payloads = run.host_column<T>(role, 1);
    for_each_morsel(keys.size(), [&](RowRange morsel) {
      visit(morsel, [keys, payloads](u64 i) { return Row<T>{keys[i], payloads[i]}; });
    });
  }

  int threads_;
  HostTables<Table> tables_;
};

template <class Table>
class RadixCpuJoin final : public CpuJoin<typename Table::Key> {
  using T = typename Table::Key;

 public:
  RadixCpuJoin(const JoinJob& job, u32 bits)
      : CpuJoin<T>(job),
        threads_(job.workspace.threads()),
        bits_(bits),
        most_keys_((job.build_rows() >> bits) * 9 / 8 + 256),
        build_(job.workspace, "scratch", Radix<T>::of_hash(bits), job.build_rows()),
        probe_(job.workspace, "scratch", Radix<T>::of_hash(bits), job.probe_rows()),
        // A sparse table costs little in the cache, and spares mispredicted branches.
        tables_(job.workspace, threads_, 4 * most_keys_, most_keys_) {
    job.workspace.note("radix_bits", bits);
  }

  void run(Run& run) override {
    run.phase("partition");
    this->clear_output();
    for (const auto& [partitioner, role] : {std::pair{&build_, "build"}, {&probe_, "probe"}}) {
      partitioner->count(run.host_column<T>(role, 0));
      partitioner->scatter(run.host_column<T>(role, 0), run.host_column<T>(role, 1));
    }
    run.phase("join");
    // A partition that skew has made large is split, so that all threads can work on it.
    const auto offsets = probe_.offsets();
    const u64 most_rows = std::max<u64>(offsets.back() / (4 * threads_), 1 << 16);
    std::vector<std::pair<u32, RowRange>> tasks;
    for (u32 partition = 0; partition < 1U << bits_; ++partition) {
      for (u64 first = offsets[partition]; first < offsets[partition + 1]; first += most_rows) {
        tasks.emplace_back(partition, RowRange{first, std::min(first + most_rows, offsets[partition + 1])});
      }
    }
#pragma omp parallel for num_threads(threads_) schedule(dynamic)
    for (const auto& task : tasks) join(task.first, task.second);
  }

 private:
  void join(u32 partition, RowRange probes) {
    const int thread = omp_get_thread_num();
    const Table table = tables_.table(thread, bits_);
    const u64 end = build_.offsets()[partition + 1];
    // A build partition that is larger than the table takes several rounds.
    for (u64 next = build_.offsets()[partition]; next < end;) {
      std::ranges::fill(tables_.slots(thread), typename Table::Slot{});
      for (u64 used = 0; next < end && used < most_keys_; ++next) {
        const bool is_new = table.insert(build_.rows()[next], used);
        used += is_new || !Table::kOneMatch ? 1 : 0;
      }
      this->probe(table, probes, [rows = probe_.rows()](u64 i) { return rows[i]; });
    }
  }

  int threads_;
  u32 bits_;
  u64 most_keys_;
  CpuPartitioner<T> build_;
  CpuPartitioner<T> probe_;
  HostTables<Table> tables_;
};

template <template <class> class Join, class T, class... Arguments>
std::unique_ptr<Workload> make_with_table(const JoinJob& job, Arguments... arguments) {
  if (job.catalogue.unique_keys) return std::make_unique<Join<UniqueTable<T>>>(job, arguments...);
  if (job.folds()) return std::make_unique<Join<FoldedTable<T>>>(job, arguments...);
  return std::make_unique<Join<ListTable<T>>>(job, arguments...);
}

}  // namespace

template <class T>
std::unique_ptr<Workload> make_cpu_join(const JoinJob& job) {
  return make_with_table<OneTableCpuJoin, T>(job);
}

template <class T>
std::unique_ptr<Workload> make_cpu_radix_join(const JoinJob& job) {
  // A table should fit a core's L2, and so should the partitioner's buffers, a cache line a partition.
  constexpr u64 kPartitionBytes = 128 << 10;
  const auto to_fit =
      static_cast<u32>(std::bit_width(job.build_rows() * sizeof(Row<T>) / (kPartitionBytes + 1)));
  const u32 bits = job.settings.optional_integer("radix_bits").value_or(std::clamp(to_fit, 6U, 13U));
  return make_with_table<RadixCpuJoin, T>(job, bits);
}

template std::unique_ptr<Workload> make_cpu_join<i32>(const JoinJob&);
template std::unique_ptr<Workload> make_cpu_join<i64>(const JoinJob&);
template std::unique_ptr<Workload> make_cpu_radix_join<i32>(const JoinJob&);
template std::unique_ptr<Workload> make_cpu_radix_join<i64>(const JoinJob&);

}  // namespace opsweep
