// The join on CPU threads that partitions first, and gives each thread a table that fits its cache.
#include <omp.h>

#include <bit>

#include "operators/common/partitioner/cpu_partitioner.hpp"
#include "operators/join/cpu/cpu_join.hpp"

namespace opsweep {
namespace {

template <class T>
struct Side {
  Side(Workspace& workspace, const std::string& role, u32 bits, bool notes_matches)
      : partitioner(workspace, Radix<T>::of_hash(bits)),
        rows(workspace.allocate_on_host<Pair<T>>(Role::scratch, workspace.input(role).rows)),
        seen(workspace.allocate_on_host<u8>(Role::scratch, notes_matches ? rows.size() : 0)) {}

  void partition(const WideRows<T>& input) {
    const std::span keys(reinterpret_cast<const T*>(input.keys), input.rows);
    partitioner.count(keys);
    if (input.handles == nullptr) return partitioner.scatter_numbered(keys, rows.data());
    partitioner.scatter(keys, {reinterpret_cast<const T*>(input.handles), input.rows}, rows.data());
  }

  CpuPartitioner<T> partitioner;
  std::span<Pair<T>> rows;
  std::span<u8> seen;  ///< Whether each row has had a partner.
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
        build_(job.workspace, "build", bits_, job.kind() == JoinKind::full),
        probe_(job.workspace, "probe", bits_, job.kind() != JoinKind::inner),
        hits_(job.workspace.allocate_on_host<u8>(Role::scratch,
                                                 threads_ * (4 * max_keys_ + 1) * hit_bytes(job))) {
    job.check_handles("probe", job.probe_rows());
    // A sparse table costs little in the cache, and spares mispredicted branches.
    for (int thread = 0; thread < threads_; ++thread)
      tables_.push_back(allocate_host_table<Table>(job.workspace, 4 * max_keys_, max_keys_, bits_));
    job.workspace.note("radix_bits", bits_);
  }

  void run(Run& run) override {
    run.phase("partition");
    this->clear_output();
    std::ranges::fill(build_.seen, 0);
    const WideRows<T> build = this->side(run, "build");
    const WideRows<T> probe = this->side(run, "probe");
    payloads_ = {build.payloads, probe.payloads};
    build_.partition(build);
    probe_.partition(probe);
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
    if (build_.seen.empty()) return;
#pragma omp parallel num_threads(threads_)
    this->with_writer(payloads_, [&](auto& writer) {
#pragma omp for nowait
      for (u64 row = 0; row < build_.rows.size(); ++row) {
        if (build_.seen[row] == 0) writer.add_lone(build_.rows[row], Missing::probe);
      }
    });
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
    const std::size_t places = hits_.size() / threads_;
    const std::span<u8> hits = hits_.subspan(omp_get_thread_num() * places, places);
    JoinRound round{
        .is_last = false, .seen = probe_.seen.data(), .hits = hits.empty() ? nullptr : hits.data()};
    // A build partition that is larger than the table takes several rounds.
    for (u64 next = build_.partitioner.offsets()[partition]; !round.is_last; round.is_first = false) {
      std::ranges::fill(slots_of(table), SlotOf<Table>{});
      std::ranges::fill(hits, 0);
      const u64 first = next;
      for (u64 used = 0; next < end && used < max_keys_; ++next) {
        const bool is_new = this->insert(table, payloads_.build, build_.rows[next], used);
        used += is_new || !Table::kOneMatch ? 1 : 0;
      }
      round.is_last = next == end;
      this->look_up(
          table, probes, [rows = probe_.rows](u64 i) { return rows[i]; }, payloads_,
          JoinRule::for_probe_rows(this->kind()), round);
      for (u64 row = first; row < next && !hits.empty(); ++row) {
        if (hits[table.place_of(build_.rows[row].key)] != 0) set_flag(&build_.seen[row]);
      }
    }
  }

  int threads_;
  u32 bits_;
  u64 max_keys_;
  Side<T> build_;
  Side<T> probe_;
  std::span<u8> hits_;  ///< Of each thread's table.
  std::vector<Table> tables_;
  BothPayloads payloads_;
};

}  // namespace

std::unique_ptr<Workload> make_cpu_radix_join(const Job& job) {
  return make_with_hash_table<RadixCpuJoin>(job);
}

}  // namespace opsweep
