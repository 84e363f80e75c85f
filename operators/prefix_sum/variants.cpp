#include "operators/prefix_sum/variants.hpp"

#include <numeric>

#include "harness/measure/output_walk.hpp"
#include "operators/prefix_sum/arguments.hpp"
#include "operators/prefix_sum/chained_launches.hpp"
#include "operators/prefix_sum/cpu_chain.hpp"
#include "operators/prefix_sum/observe_sums.hpp"
#include "operators/prefix_sum/prefix_sum_cub.hpp"

namespace opsweep {
namespace {

template <class T>
class ChainedPrefixSum final : public Workload {
 public:
  ChainedPrefixSum(const Case& c, Workspace& workspace)
      : sums_(workspace.allocate<T>("output", workspace.input("input").rows)),
        kernel_(
            workspace.kernel<PrefixSumArguments<T>>("prefix_sum", "prefix_sum_" + std::to_string(sizeof(T)))),
        launches_(plan_launches(c, workspace)) {}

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
    const u32 block = c.optional_integer("block").value_or(kMostPrefixSumThreads);
    const u32 grid = c.optional_integer("grid").value_or(workspace.gpu().multiprocessors *
                                                         (kResidentChainThreads / block));
    const u32 rows = tile_rows<T>(block, kPrefixSumVectorsPerThread);
    return {workspace, {grid, block, rows * u32{sizeof(T)}}, rows, sizeof(T)};
  }

  LaunchableSpan<T> sums_;
  Kernel<PrefixSumArguments<T>> kernel_;
  ChainedLaunches launches_;
};

template <class T>
class CubPrefixSum final : public Workload {
 public:
  explicit CubPrefixSum(Workspace& workspace)
      : sums_(workspace.allocate<T>("output", workspace.whole_input("input").rows)),
        scratch_(workspace.allocate_on_device<std::byte>(cub_prefix_sum_scratch_bytes(sums_.size()))) {}

  void run(Run& run) override {
    run.phase("sum");
    cub_prefix_sum(run.stream(), run.whole_input("input").column<T>(0), sums_.data(), scratch_);
  }

  [[nodiscard]] Result observe() const override { return observe_sums(sums_); }

 private:
  LaunchableSpan<T> sums_;
  LaunchableSpan<std::byte> scratch_;
};

template <class T>
class CpuPrefixSum final : public Workload {
 public:
  explicit CpuPrefixSum(Workspace& workspace)
      : threads_(workspace.threads()),
        sums_(workspace.allocate_on_host<T>("output", workspace.input("input").rows)) {}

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

template <class T>
std::unique_ptr<Workload> make_prefix_sum_of(const Case& c, Workspace& workspace) {
  if (c.variant() == "cpu") return std::make_unique<CpuPrefixSum<T>>(workspace);
  if (c.variant() == "cub") return std::make_unique<CubPrefixSum<T>>(workspace);
  return std::make_unique<ChainedPrefixSum<T>>(c, workspace);
}

}  // namespace

std::unique_ptr<Workload> make_prefix_sum(const Case& c, Workspace& workspace) {
  return c.integer("value_bytes") == 4 ? make_prefix_sum_of<u32>(c, workspace)
                                       : make_prefix_sum_of<u64>(c, workspace);
}

}  // namespace opsweep
