#include "operators/tpch_q6/variants.hpp"

#include <algorithm>

#include "harness/measure/run.hpp"
#include "harness/measure/workspace.hpp"
#include "harness/memory/copy.hpp"
#include "operators/tpch_q6/lineitem.hpp"

namespace opsweep {
namespace {

class GpuQ6 final : public Workload {
 public:
  GpuQ6(const Case& c, Workspace& workspace)
      : scales_(LineitemScales::of(c)),
        // Several waves of blocks even out the multiprocessors' speeds.
        most_blocks_(c.optional_integer("grid").value_or(workspace.gpu().multiprocessors * 32)),
        kernel_(workspace.kernel<Q6Arguments>(
            "tpch_q6", c.variant() == "predicated" ? "q6_predicated" : "q6_branching")),
        totals_(workspace.allocate_on_device<Totals>(1)) {}

  void run(Run& run) override {
    run.phase("query");
    fill(run.stream(), totals_, 0);
    run.for_each_chunk("input", [&](const Chunk& chunk) {
      const u64 tiles = ceil_div<u64>(chunk.rows, tile_rows<i32>(kQ6Block, kQ6VectorsPerThread));
      kernel_.launch(
          run.stream(), {static_cast<u32>(std::clamp<u64>(tiles, 1, most_blocks_)), kQ6Block},
          {chunk.column<i32>(kShipDate), chunk.column<i32>(kDiscount), chunk.column<i32>(kQuantity),
           chunk.column<i32>(kPrice), scales_.conditions(), totals_.data()});
    });
  }

  [[nodiscard]] Result observe() const override { return {scales_.answers(download(totals_).front())}; }

 private:
  LineitemScales scales_;
  u32 most_blocks_;
  Kernel<Q6Arguments> kernel_;
  LaunchableSpan<Totals> totals_;
};

[[gnu::target_clones("avx512f", "avx2", "default")]] Totals revenue_of_block(const i32* ship_dates,
                                                                             const i32* discounts,
                                                                             const i32* quantities,
                                                                             const i32* prices, u64 rows,
                                                                             Q6Conditions conditions) {
  Totals totals;
  for (u64 i = 0; i < rows; ++i) {
    const i32 match = i32{conditions.ship_date.holds(ship_dates[i])} &
                      i32{conditions.discount.holds(discounts[i])} &
                      i32{conditions.quantity.holds(quantities[i])};
    totals += {static_cast<u64>(match), static_cast<u64>(i64{prices[i]} * (discounts[i] & -match))};
  }
  return totals;
}

class CpuQ6 final : public Workload {
 public:
  CpuQ6(const Case& c, Workspace& workspace)
      : scales_(LineitemScales::of(c)),
        threads_(workspace.threads()),
        totals_(workspace.allocate_on_host<Totals>("output", 1)) {}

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

std::unique_ptr<Workload> make_q6(const Case& c, Workspace& workspace) {
  if (c.variant() == "cpu") return std::make_unique<CpuQ6>(c, workspace);
  return std::make_unique<GpuQ6>(c, workspace);
}

}  // namespace opsweep
