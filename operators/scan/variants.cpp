#include "operators/scan/variants.hpp"

#include <algorithm>

#include "harness/measure/run.hpp"
#include "harness/measure/totals_answers.hpp"
#include "harness/measure/workspace.hpp"
#include "harness/memory/copy.hpp"
#include "operators/scan/scan_cub.hpp"

namespace opsweep {
namespace {

template <class T>
class TiledScan final : public Workload {
 public:
  TiledScan(ValueRange<T> range, Workspace& workspace)
      : range_(range),
        // Several waves of blocks even out the multiprocessors' speeds.
        most_blocks_(workspace.gpu().multiprocessors * 16),
        kernel_(workspace.kernel<ScanSumArguments<T>>("scan", "scan_sum_" + std::to_string(sizeof(T)))),
        totals_(workspace.allocate_on_device<Totals>(1)) {}

  void run(Run& run) override {
    run.phase("scan");
    fill(run.stream(), totals_, 0);
    run.for_each_chunk("input", [&](const Chunk& chunk) {
      const auto grid =
          static_cast<u32>(std::clamp<u64>(ceil_div<u64>(chunk.rows, kScanTileRows<T>), 1, most_blocks_));
      kernel_.launch(run.stream(), {grid, kScanBlock}, {chunk.column<T>(0), range_, totals_.data()});
    });
  }

  [[nodiscard]] Result observe() const override { return {answers_of(download(totals_).front())}; }

 private:
  ValueRange<T> range_;
  u32 most_blocks_;
  Kernel<ScanSumArguments<T>> kernel_;
  LaunchableSpan<Totals> totals_;
};

template <class T>
class CubScan final : public Workload {
 public:
  CubScan(ValueRange<T> range, Workspace& workspace)
      : range_(range),
        scratch_(workspace.allocate_on_device<std::byte>(kCubScanScratchBytes)),
        totals_by_chunk_(workspace.allocate_on_device<Totals>(workspace.input("input").chunks())) {}

  void run(Run& run) override {
    run.phase("scan");
    LaunchablePtr<Totals> totals = totals_by_chunk_.data();
    run.for_each_chunk("input", [&](const Chunk& chunk) {
      cub_scan_sum<T>(run.stream(), {chunk.column<T>(0), range_, totals}, scratch_);
      totals = totals.offset(1);
    });
  }

  [[nodiscard]] Result observe() const override {
    Totals all;
    for (const Totals& totals : download(totals_by_chunk_)) all += totals;
    return {answers_of(all)};
  }

 private:
  ValueRange<T> range_;
  LaunchableSpan<std::byte> scratch_;
  LaunchableSpan<Totals> totals_by_chunk_;
};

template <class T>
[[gnu::target_clones("avx512f", "avx2", "default")]] Totals scan_block(std::span<const T> values,
                                                                       ValueRange<T> range) {
  Totals totals;
  for (const T value : values) {
    const u64 match = range.holds(value);
    totals += {match, static_cast<u64>(value) & -match};
  }
  return totals;
}

template <class T>
class CpuScan final : public Workload {
 public:
  CpuScan(ValueRange<T> range, Workspace& workspace)
      : range_(range),
        threads_(workspace.threads()),
        totals_(workspace.allocate_on_host<Totals>("output", 1)) {}

  void run(Run& run) override {
    constexpr u64 kBlockRows = 1 << 14;
    run.phase("scan");
    const std::span<const T> column = run.host_column<T>("input", 0);
    u64 matches = 0;
    u64 sum = 0;
#pragma omp parallel for num_threads(threads_) schedule(static) reduction(+ : matches, sum)
    for (u64 first = 0; first < column.size(); first += kBlockRows) {
      const Totals block =
          scan_block(column.subspan(first, std::min(kBlockRows, column.size() - first)), range_);
      matches += block.matches;
      sum += block.sum;
    }
    totals_.front() = {matches, sum};
  }

  [[nodiscard]] Result observe() const override { return {answers_of(totals_.front())}; }

 private:
  ValueRange<T> range_;
  int threads_;
  std::span<Totals> totals_;
};

template <class T>
std::unique_ptr<Workload> make_scan_of(const Case& c, ValueRange<T> range, Workspace& workspace) {
  if (c.variant() == "cpu") return std::make_unique<CpuScan<T>>(range, workspace);
  if (c.variant() == "cub") return std::make_unique<CubScan<T>>(range, workspace);
  return std::make_unique<TiledScan<T>>(range, workspace);
}

}  // namespace

std::unique_ptr<Workload> make_scan(const Case& c, i64 low, i64 high, Workspace& workspace) {
  if (c.integer("value_bytes") == 4) return make_scan_of(c, ValueRange<i32>::clipped(low, high), workspace);
  return make_scan_of(c, ValueRange<i64>::clipped(low, high), workspace);
}

}  // namespace opsweep
