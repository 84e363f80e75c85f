// The joins through one table: linear_probing, perfect, cpu and cooperative.
#include "operators/join/one_table.hpp"

#include "operators/join/one_cpu_table.hpp"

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

}  // namespace

template <class T>
std::unique_ptr<Workload> make_linear_probing_join(const JoinJob& job) {
  return make_with_open_table<OneTableJoin, T>(job);
}

template <class T>
std::unique_ptr<Workload> make_perfect_join(const JoinJob& job) {
  const Catalogue& keys = job.catalogue;
  if (!keys.unique_keys) throw Unsupported("perfect needs unique build keys, and these have duplicates");
  if (!job.has_dense_keys()) {
    throw Unsupported(
        fmt::format("perfect needs dense build keys, and these {} are sparse: they span {} to {}",
                    job.build_rows(), keys.min_key, keys.max_key));
  }
  return std::make_unique<OneTableJoin<PerfectTable<T>>>(job);
}

template <class T>
std::unique_ptr<Workload> make_cpu_join(const JoinJob& job) {
  return make_with_open_table<OneTableCpuJoin, T>(job);
}

template <class T>
std::unique_ptr<Workload> make_cooperative_join(const JoinJob& job) {
  job.workspace.host_input("build");
  job.workspace.host_input("probe");
  return make_with_open_table<CooperativeJoin, T>(job);
}

template std::unique_ptr<Workload> make_linear_probing_join<i32>(const JoinJob&);
template std::unique_ptr<Workload> make_linear_probing_join<i64>(const JoinJob&);
template std::unique_ptr<Workload> make_perfect_join<i32>(const JoinJob&);
template std::unique_ptr<Workload> make_perfect_join<i64>(const JoinJob&);
template std::unique_ptr<Workload> make_cpu_join<i32>(const JoinJob&);
template std::unique_ptr<Workload> make_cpu_join<i64>(const JoinJob&);
template std::unique_ptr<Workload> make_cooperative_join<i32>(const JoinJob&);
template std::unique_ptr<Workload> make_cooperative_join<i64>(const JoinJob&);

}  // namespace opsweep
