// The joins through one table: linear_probing, perfect, cpu and cooperative.
#include "operators/join/one_table/one_table.hpp"

#include "operators/join/cpu/one_table.hpp"

namespace opsweep {
namespace {

/// The GPU and the CPU each build a table, and share out the probe side.
template <class Table>
class CooperativeJoin final : public JoinWorkload {
 public:
  explicit CooperativeJoin(const JoinJob& job)
      : JoinWorkload(job), threads_(job.workspace.threads()), on_gpu_(job), on_cpu_(job) {}

  void run(Run& run) override {
    run.phase("build");
    on_gpu_.build(run);
    on_cpu_.build(run);
    run.phase("probe");
    run.share_input(
        "probe", threads_, [&](const Chunk& chunk) { on_gpu_.probe(run, chunk); },
        [&](u64 first, u64 rows) { on_cpu_.probe_morsel(run, {first, first + rows}); });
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

template <class T>
using PerfectJoin = OneTableJoin<PerfectTable<T>>;

}  // namespace

std::unique_ptr<Workload> make_linear_probing_join(const Job& job) {
  return make_with_hash_table<OneTableJoin>(job);
}

std::unique_ptr<Workload> make_perfect_join(const Job& any_job) {
  const JoinJob job{any_job};
  const Statistics& keys = job.build_keys();
  if (!keys.is_unique) throw Unsupported("perfect needs unique build keys, and these have duplicates");
  if (!job.has_dense_keys()) {
    throw Unsupported(
        fmt::format("perfect needs dense build keys, and these {} are sparse: they span {} to {}",
                    job.build_rows(), keys.min, keys.max));
  }
  return make_for_key_type<PerfectJoin>(job);
}

std::unique_ptr<Workload> make_cpu_join(const Job& job) { return make_with_hash_table<OneTableCpuJoin>(job); }

std::unique_ptr<Workload> make_cooperative_join(const Job& job) {
  job.workspace.host_input("build");
  job.workspace.host_input("probe");
  return make_with_hash_table<CooperativeJoin>(job);
}

}  // namespace opsweep
