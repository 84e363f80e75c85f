// The join on CPU threads that partitions first, and gives each thread a table that fits its cache.
#include <omp.h>

#include <bit>

#include "operators/common/partitioner/cpu_partitioner.hpp"
#include "operators/join/cpu/cpu_join.hpp"

namespace opsweep {
namespace {

template <class T>
struct Side {
  Side(Workspace& workspace, std::string name, u32 bits)
      : role(std::move(name)),
        partitioner(workspace, Radix<T>::of_hash(bits)),
        rows(workspace.allocate_on_host<Pair<T>>(Role::scratch, workspace.input(role).rows)) {}

  void partition(const Run& run) {
    partitioner.count(run.host_column<T>(role, 0));
    partitioner.scatter(run.host_column<T>(role, 0), run.host_column<T>(role, 1), rows.data());
  }

  std::string role;
  CpuPartitioner<T> partitioner;
  std::span<Pair<T>> rows;
};

template <class Kind>
class RadixCpuJoin final : public CpuJoin<typename Kind::Key> {
  using Table = HostTable<Kind>;
  using T = typename Table::Key;

 public:
  explicit RadixCpuJoin(const JoinJob& job)
      : CpuJoin<T>(job),
        threads_(job.workspace.threads()),
        bits_(bits_for(job)),
        max_keys_((job.build_rows() >> bits_) * 9 / 8 + 256),
        build_(job.workspace, "build", bits_),
        probe_(job.workspace, "probe", bits_) {
    // A sparse table costs little in the cache, and spares mispredicted branches.
    for (int thread = 0; thread < threads_; ++thread)
      tables_.push_back(allocate_host_table<Table>(job.workspace, 4 * max_keys_, max_keys_, bits_));
    job.workspace.note("radix_bits", bits_);
  }

  void run(Run& run) override {
    run.phase("partition");
    this->clear_output();
    build_.partition(run);
    probe_.partition(run);
    run.phase("join");
    // A partition that skew has made large is split, so that all threads can work on it.
    const auto offsets = probe_.partitioner.offsets();
    const u64 max_rows = std::max<u64>(offsets.back() / (4 * threads_), 1 << 16);
    std::vector<std::pair<u32, RowRange>> tasks;
    for (u32 partition = 0; partition < 1U << bits_; ++partition) {
      for (u64 first = offsets[partition]; first < offsets[partition + 1]; first += max_rows) {
        tasks.emplace_back(partition, RowRange{first, std::min(first + max_rows, offsets[partition + 1])});
      }
    }
#pragma omp parallel for num_threads(threads_) schedule(dynamic)
    for (const auto& task : tasks) join(task.first, task.second);
  }

 private:
  static u32 bits_for(const JoinJob& job) {
    // A table should fit a core's L2, and so should the partitioner's buffers, a cache line a partition.
    constexpr u64 kPartitionBytes = 128 << 10;
    const auto to_fit =
        static_cast<u32>(std::bit_width(job.build_rows() * sizeof(Pair<T>) / (kPartitionBytes + 1)));
    return job.settings.optional_integer("radix_bits").value_or(std::clamp(to_fit, 6U, 13U));
  }

  void join(u32 partition, RowRange probes) {
    const Table table = tables_[omp_get_thread_num()];
    const u64 end = build_.partitioner.offsets()[partition + 1];
    // A build partition that is larger than the table takes several rounds.
    for (u64 next = build_.partitioner.offsets()[partition]; next < end;) {
      std::ranges::fill(slots_of(table), SlotOf<Table>{});
      for (u64 used = 0; next < end && used < max_keys_; ++next) {
        const bool is_new = table.insert(build_.rows[next].key, build_.rows[next].payload, used);
        used += is_new || !Table::kOneMatch ? 1 : 0;
      }
      this->probe(table, probes, [rows = probe_.rows](u64 i) { return rows[i]; });
    }
  }

  int threads_;
  u32 bits_;
  u64 max_keys_;
  Side<T> build_;
  Side<T> probe_;
  std::vector<Table> tables_;
};

}  // namespace

std::unique_ptr<Workload> make_cpu_radix_join(const Job& job) {
  return make_with_hash_table<RadixCpuJoin>(job);
}

}  // namespace opsweep
