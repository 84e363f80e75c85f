#include "operators/prefix_sum/variants.hpp"

#include <numeric>

#include "operators/common/chained_launches.hpp"
#include "operators/common/cpu_chain.hpp"
#include "operators/common/observe.hpp"
#include "operators/prefix_sum/arguments.hpp"
#include "operators/prefix_sum/prefix_sum_cub.hpp"
#include "ptx/hash.hpp"

namespace opsweep {
namespace {

template <class Signed>
class ChainedPrefixSum final : public Workload {
  using T = Bits<Signed>;

 public:
  explicit ChainedPrefixSum(const Job& job)
      : sums_(job.workspace.allocate<T>("output", job.input().rows())),
        kernel_(job.workspace.kernel<PrefixSumArguments<T>>("prefix_sum", entry_for<T>("prefix_sum"))),
        launches_(plan_launches(job.settings, job.workspace)) {}

  void run(Run& run) override {
    run.phase("sum");
    launches_.for_each(run, [&](const Chunk& chunk, const ChainedLaunches::Launch& part) {
      kernel_.launch(run.stream(), part.shape,
                     {chunk.column<T>(0).subspan(part.first, part.rows),
                      sums_.subspan(chunk.first_row + part.first).data(), part.chain});
    });
  }

  [[nodiscard]] Result observe() const override { return observe_sums(sums_); }

 private:
  static ChainedLaunches plan_launches(const Case& c, Workspace& workspace) {
    const u32 block = c.optional_integer("block").value_or(kMaxPrefixSumThreads);
    const u32 grid = c.optional_integer("grid").value_or(workspace.gpu().multiprocessors *
                                                         (kResidentChainThreads / block));
    const u32 rows = block * kPrefixSumVectorsPerThread * kRowsPerVector<T>;
    return {workspace, {grid, block, rows * u32{sizeof(T)}}, rows, sizeof(T)};
  }

  LaunchableSpan<T> sums_;
  Kernel<PrefixSumArguments<T>> kernel_;
  ChainedLaunches launches_;
};

template <class Signed>
class CubPrefixSum final : public Workload {
  using T = Bits<Signed>;

 public:
  explicit CubPrefixSum(const Job& job)
      : sums_(job.workspace.allocate<T>("output", job.workspace.whole_input("input").rows)),
        scratch_(job.workspace.allocate_on_device<std::byte>(cub_prefix_sum_scratch_bytes(sums_.size()))) {}

  void run(Run& run) override {
    run.phase("sum");
    cub_prefix_sum(run.stream(), run.whole_input("input").column<T>(0), sums_.data(), scratch_);
  }

  [[nodiscard]] Result observe() const override { return observe_sums(sums_); }

 private:
  LaunchableSpan<T> sums_;
  LaunchableSpan<std::byte> scratch_;
};

template <class Signed>
class CpuPrefixSum final : public Workload {
  using T = Bits<Signed>;

 public:
  explicit CpuPrefixSum(const Job& job)
      : threads_(job.workspace.threads()),
        sums_(job.workspace.allocate_on_host<T>(Role::output, job.input().rows())) {}

  void run(Run& run) override {
    constexpr u64 kBlockRows = (128 << 10) / sizeof(T);
    run.phase("sum");
    const T* values = run.host_column<T>("input", 0).data();
    chain_blocks(
        sums_.size(), kBlockRows, threads_,
        [&](u64 first, u64 rows) { return std::accumulate(values + first, values + first + rows, T{0}); },
        [&](u64 first, u64 rows, u64 before) {
          std::exclusive_scan(values + first, values + first + rows, &sums_[first], static_cast<T>(before));
        });
  }

  [[nodiscard]] Result observe() const override { return observe_sums(sums_); }

 private:
  int threads_;
  std::span<T> sums_;
};

}  // namespace

std::unique_ptr<Workload> make_chained_prefix_sum(const Job& job) {
  return make_for_width<ChainedPrefixSum>(job);
}
std::unique_ptr<Workload> make_cub_prefix_sum(const Job& job) { return make_for_width<CubPrefixSum>(job); }
std::unique_ptr<Workload> make_cpu_prefix_sum(const Job& job) { return make_for_width<CpuPrefixSum>(job); }

}  // namespace opsweep
