// The joins through one table: linear_probing, perfect, cpu and cooperative.
#include "operators/join/one_table/one_table.hpp"

#include "operators/common/mailbox/outbox.hpp"
#include "operators/join/cpu/one_table.hpp"
#include "operators/join/wide/variants.hpp"

namespace opsweep {
namespace {

template <class Table>
class OneTableJoin final : public GpuJoin<typename Table::Key> {
  using T = typename Table::Key;

 public:
  /// The table comes after the output, so that a hybrid one can take all the GPU memory that is left.
  explicit OneTableJoin(const JoinJob& job)
      : GpuJoin<T>(job), table_(job, {job, "table", table_size<Table>(job), job.build_rows()}) {
    if (job.settings.variant().name == "auto" && job.kind() == JoinKind::inner && job.writes_rows() &&
        job.workspace.is_on_host("output") && !job.workspace.input("probe").is_read_over_link())
      set_up_outbox(job);
  }

  void run(Run& run) override {
    run.phase("build");
    build(run);
    run.phase("probe");
    if (outbox_) return probe_through_outbox(run);
    run.for_each_chunk("probe", [&](const Chunk& chunk) { probe(run, chunk); });
    table_.finish(run, this->output());
  }

  [[nodiscard]] bool is_paced_by_cpu() const override { return outbox_.has_value(); }

  void build(Run& run) const {
    this->clear_output(run);
    table_.build(run);
  }

  void probe(Run& run, const Chunk& chunk) const { probe(run, rows_of<T>(chunk), this->output()); }

 private:
  /// Not for probe rows that are read in place, since the copy engine's writes would starve those reads.
  void set_up_outbox(const JoinJob& job) {
    constexpr u64 kRowBytes = 3 * sizeof(T);
    // Shorter batches cost more launches than their overlap gains.
    constexpr u64 kMinBatchRows = 1 << 17;
    const u64 max_rows = job.workspace.device_bytes_left() / (Outbox::kSlots * kRowBytes);
    probes_per_batch_ =
        std::min({std::bit_floor(max_rows), u64{1} << 21, std::bit_ceil(job.probe_rows() / 8)});
    const u64 batch_rows = job.build_keys().is_unique ? probes_per_batch_ : job.output_room();
    if (probes_per_batch_ < kMinBatchRows || batch_rows > max_rows) return;
    const JoinOutput<T>& output = this->output();
    outbox_.emplace(job.workspace,
                    std::vector{Outbox::Column(output.keys), Outbox::Column(output.build_payloads),
                                Outbox::Column(output.probe_payloads)},
                    batch_rows);
    job.workspace.note("output", "copied");
  }

  void probe(Run& run, const ColumnRows<T>& rows, const JoinOutput<T>& output) const {
    table_.probe(run.stream(), rows, output);
    this->write_long_lists(run.stream(), output);
  }

  void probe_through_outbox(Run& run) {
    for_each_slice<T>(run, "probe", probes_per_batch_, [&](const ColumnRows<T>& rows) {
      outbox_->send(run.stream(), [&](u32 slot) {
        JoinOutput<T> batch = this->output();
        batch.keys = outbox_->column<T>(slot, 0);
        batch.build_payloads = outbox_->column<T>(slot, 1);
        batch.probe_payloads = outbox_->column<T>(slot, 2);
        this->clear_output(run);
        probe(run, rows, batch);
        return this->output_rows();
      });
      return true;
    });
    outbox_->finish(run.stream(), this->output_rows());
  }

  OneTable<Table> table_;
  std::optional<Outbox> outbox_;
  u64 probes_per_batch_ = 0;
};

/// The GPU and the CPU each build a table, and share out the probe side.
template <class Table>
class CooperativeJoin final : public JoinWorkload {
 public:
  explicit CooperativeJoin(const JoinJob& job)
      : JoinWorkload(job), threads_(job.workspace.threads()), on_gpu_(job), on_cpu_(job) {}

  void run(Run& run) override {
    run.phase("build");
    on_gpu_.build(run);
    run.phase("probe");
    run.share_input(
        "probe", threads_, [&](const Chunk& chunk) { on_gpu_.probe(run, chunk); },
        [&](RowRange morsel) { on_cpu_.probe_morsel(run, morsel); }, on_cpu_.start(run));
  }

  [[nodiscard]] JoinSummary summarise() const override {
    JoinSummary both = on_gpu_.summarise();
    both += on_cpu_.summarise();
    return both;
  }

 private:
  int threads_;
  OneTableJoin<Table> on_gpu_;
  OneTableCpuJoin<Table> on_cpu_;
};

}  // namespace

std::unique_ptr<Workload> make_linear_probing_join(const Job& job) {
  if (is_wide(job.settings)) return make_wide_linear_probing_join(job, materialise_setting(job));
  return make_with_hash_table<OneTableJoin>(job);
}

std::unique_ptr<Workload> make_perfect_join(const Job& any_job) {
  const JoinJob job{any_job};
  const Statistics& keys = job.build_keys();
  if (!keys.is_unique) throw Unsupported("perfect needs unique build keys, and these have duplicates");
  if (!job.narrow_key_range()) {
    throw Unsupported(fmt::format(
        "perfect needs build keys that lie close together, and these {} are sparse: they span {} to {}",
        job.build_rows(), keys.min, keys.max));
  }
  if (job.is_wide()) return make_wide_perfect_join(job, materialise_setting(job));
  return make_with_direct_table<OneTableJoin>(job);
}

std::unique_ptr<Workload> make_cpu_join(const Job& job) { return make_with_hash_table<OneTableCpuJoin>(job); }

std::unique_ptr<Workload> make_cooperative_join(const Job& job) {
  if (kind_of(job.settings) == JoinKind::full)
    throw Unsupported("cooperative has two tables, so neither knows which build rows have no partner");
  job.workspace.host_input("build");
  job.workspace.host_input("probe");
  return make_with_hash_table<CooperativeJoin>(job);
}

}  // namespace opsweep
