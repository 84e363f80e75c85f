#include "operators/tpch_q6/variants.hpp"

#include <algorithm>

#include "harness/memory/copy.hpp"
#include "operators/common/cpu_clones.hpp"
#include "operators/tpch_q6/lineitem.hpp"

namespace opsweep {
namespace {

class GpuQ6 final : public Workload {
 public:
  explicit GpuQ6(const Job& job)
      : scales_(LineitemScales::of(job.input())),
        // Several waves of blocks even out the multiprocessors' speeds.
        max_blocks_(job.settings.optional_integer("grid").value_or(job.workspace.gpu().multiprocessors * 32)),
        kernel_(job.workspace.kernel<Q6Arguments>(
            "tpch_q6", job.settings.variant().name == "predicated" ? "q6_predicated" : "q6_branching")),
        totals_(job.workspace.allocate_on_device<Totals>(1)) {}

  void run(Run& run) override {
    run.phase("query");
    fill(run.stream(), totals_, 0);
    run.for_each_chunk("input", [&](const Chunk& chunk) {
      const u64 tiles = ceil_div<u64>(chunk.rows, kQ6Block * kQ6VectorsPerThread * kRowsPerVector<i32>);
      kernel_.launch(
          run.stream(), {static_cast<u32>(std::clamp<u64>(tiles, 1, max_blocks_)), kQ6Block},
          {chunk.column<i32>(kShipDate), chunk.column<i32>(kDiscount), chunk.column<i32>(kQuantity),
           chunk.column<i32>(kPrice), scales_.conditions(), totals_.data()});
    });
  }

  [[nodiscard]] Result observe() const override { return {scales_.answers(download(totals_).front())}; }

 private:
  LineitemScales scales_;
  u32 max_blocks_;
  Kernel<Q6Arguments> kernel_;
  LaunchableSpan<Totals> totals_;
};

OPSWEEP_X86_CLONES("avx512f", "avx2")
Totals revenue_of_block(const i32* ship_dates, const i32* discounts, const i32* quantities, const i32* prices,
                        u64 rows, Q6Conditions conditions) {
  Totals totals;
  for (u64 i = 0; i < rows; ++i) {
    const i32 match = i32{conditions.ship_date(ship_dates[i])} & i32{conditions.discount(discounts[i])} &
                      i32{conditions.quantity(quantities[i])};
    totals += {static_cast<u64>(match), static_cast<u64>(i64{prices[i]} * (discounts[i] & -match))};
  }
  return totals;
}

class CpuQ6 final : public Workload {
 public:
  explicit CpuQ6(const Job& job)
      : scales_(LineitemScales::of(job.input())),
        threads_(job.workspace.threads()),
        totals_(job.workspace.allocate_on_host<Totals>(Role::output, 1)) {}

  void run(Run& run) override {
    constexpr u64 kBlockRows = 1 << 14;
    run.phase("query");
    const auto column = [&](Q6Column index) { return run.host_column<i32>("input", index); };
    const u64 rows = column(kShipDate).size();
    const Q6Conditions conditions = scales_.conditions();
    u64 matches = 0;
    u64 sum = 0;
#pragma omp parallel for num_threads(threads_) schedule(static) reduction(+ : matches, sum)
    for (u64 first = 0; first < rows; first += kBlockRows) {
      const Totals block =
          revenue_of_block(&column(kShipDate)[first], &column(kDiscount)[first], &column(kQuantity)[first],
                           &column(kPrice)[first], std::min(kBlockRows, rows - first), conditions);
      matches += block.matches;
      sum += block.sum;
    }
    totals_.front() = {matches, sum};
  }

  [[nodiscard]] Result observe() const override { return {scales_.answers(totals_.front())}; }

 private:
  LineitemScales scales_;
  int threads_;
  std::span<Totals> totals_;
};

}  // namespace

std::unique_ptr<Workload> make_gpu_q6(const Job& job) { return std::make_unique<GpuQ6>(job); }
std::unique_ptr<Workload> make_cpu_q6(const Job& job) { return std::make_unique<CpuQ6>(job); }

}  // namespace opsweep
