// The variants auto, predicated, branching and cooperative.
#include <fmt/core.h>

#include <algorithm>

#include "operators/common/chained_launches.hpp"
#include "operators/scan/scan_result.hpp"
#include "ptx/tile.hpp"

namespace opsweep {
namespace {

bool branches(const ScanJob& job) { return job.settings.variant().name == "branching"; }

u32 block_of(const ScanJob& job) { return job.settings.optional_integer("block").value_or(kMaxScanThreads); }

bool is_packed(const ScanJob& job) { return job.column().packing != nullptr; }

template <class T>
std::string scan_entry(const ScanJob& job, const std::string& name) {
  return entry_for<T>(is_packed(job) ? name + "_packed" : name);
}

template <class T>
Filter<T> filter_of(const Chunk& chunk, Between<T> range) {
  const ColumnView& view = chunk.columns.front();
  if (view.layout.packing == nullptr) return {chunk.column<T>(0), range};
  return {{{}, chunk.rows}, range, {view.packed}};
}

/// The kernel of `sum` or `bitmap`.
template <class T, class Arguments>
class StreamKernel {
 public:
  explicit StreamKernel(const ScanJob& job) : range_(job.range<T>()) {
    if (is_packed(job) && job.output() == "sum" && !branches(job)) {
      const u32 block = job.settings.optional_integer("block").value_or(128);
      shape_ = {32 * job.workspace.gpu().multiprocessors, block,
                block / 32 * packed_stage_bytes(job.column().packing->max_bits())};
      block_rows_ = block / 32 * kPackedBlockRows;
      kernel_ = job.workspace.kernel<Arguments>("scan_packed", entry_for<T>("sum"));
    } else {
      // A block a tile evens out the multiprocessors' speeds best.
      shape_ = {1 << 30, block_of(job)};
      block_rows_ = shape_.block * kScanVectorsPerThread * kRowsPerVector<T>;
      kernel_ = job.workspace.kernel<Arguments>(
          "scan_stream", scan_entry<T>(job, job.output() + (branches(job) ? "_branching" : "_predicated")));
    }
    shape_.grid = job.settings.optional_integer("grid").value_or(shape_.grid);
  }

  template <class Output>
  void launch(const Stream& stream, const Chunk& chunk, Output output) const {
    LaunchShape shape = shape_;
    shape.grid = std::clamp<u64>(ceil_div<u64>(chunk.rows, block_rows_), 1, shape.grid);
    kernel_.launch(stream, shape, {filter_of(chunk, range_), output});
  }

 private:
  Between<T> range_;
  LaunchShape shape_;  ///< With the most blocks to launch.
  u32 block_rows_ = 0;
  Kernel<Arguments> kernel_;
};

template <class T>
class SumScan final : public Workload {
 public:
  explicit SumScan(const ScanJob& job) : kernel_(job), totals_(job.workspace.allocate_on_device<Totals>(1)) {}

  void run(Run& run) override {
    run.phase("scan");
    fill(run.stream(), totals_, 0);
    run.for_each_chunk("input",
                       [&](const Chunk& chunk) { kernel_.launch(run.stream(), chunk, totals_.data()); });
  }

  [[nodiscard]] Result observe() const override { return {answers_of(download(totals_).front())}; }

 private:
  StreamKernel<T, ScanSumArguments<T>> kernel_;
  LaunchableSpan<Totals> totals_;
};

template <class T>
class CooperativeScan final : public Workload {
 public:
  explicit CooperativeScan(const ScanJob& job)
      : kernel_(job),
        range_(job.range<T>()),
        threads_(job.workspace.threads()),
        gpu_totals_(job.workspace.allocate_on_device<Totals>(1)),
        cpu_totals_(job.workspace.allocate_on_host<Totals>(Role::output, 1)) {}

  void run(Run& run) override {
    run.phase("scan");
    fill(run.stream(), gpu_totals_, 0);
    Totals& on_cpu = cpu_totals_.front() = {};
    const std::span<const T> column = run.host_column<T>("input", 0);
    run.share_input(
        "input", threads_,
        [&](const Chunk& chunk) { kernel_.launch(run.stream(), chunk, gpu_totals_.data()); },
        [&](RowRange rows) {
          accumulate(&on_cpu, cpu_totals(column.subspan(rows.begin, rows.size()), range_));
        });
  }

  [[nodiscard]] Result observe() const override {
    return {answers_of(download(gpu_totals_).front() += cpu_totals_.front())};
  }

 private:
  StreamKernel<T, ScanSumArguments<T>> kernel_;
  Between<T> range_;
  int threads_;
  LaunchableSpan<Totals> gpu_totals_;
  std::span<Totals> cpu_totals_;
};

template <class T>
class BitmapScan final : public Workload {
 public:
  explicit BitmapScan(const ScanJob& job)
      : kernel_(job),
        column_(job.column()),
        words_(job.workspace.allocate<u32>("output", job.bitmap_words())) {}

  void run(Run& run) override {
    run.phase("scan");
    run.for_each_chunk("input", [&](const Chunk& chunk) {
      kernel_.launch(run.stream(), chunk, words_.subspan(chunk.first_row / 32).data());
    });
  }

  [[nodiscard]] Result observe() const override { return observe_bitmap(words_, column_); }

 private:
  StreamKernel<T, ScanBitmapArguments<T>> kernel_;
  Column column_;
  LaunchableSpan<u32> words_;
};

/// What selections share, whether they keep the order or not.
template <class T, class Selected>
class Selection {
 public:
  explicit Selection(const ScanJob& job)
      : range_(job.range<T>()),
        branching_(branches(job)),
        block_(block_of(job)),
        reader_(job),
        output_(job.workspace.allocate<typename Selected::Item>("output", job.output_rows)),
        kernel_(job.workspace.kernel<SelectArguments<T, Selected>>("scan_select",
                                                                   scan_entry<T>(job, job.output()))) {}

  [[nodiscard]] u32 rows_per_tile() const { return block_ * kSelectVectorsPerThread<T> * kRowsPerVector<T>; }
  [[nodiscard]] LaunchShape shape(u64 grid) const {
    return {static_cast<u32>(grid), block_, rows_per_tile() * u32{sizeof(typename Selected::Staged)}};
  }

  void launch(const Stream& stream, const Chunk& chunk, const ChainedLaunches::Launch& part) const {
    kernel_.launch(stream, part.shape,
                   {filter_of(chunk.slice(part.first, part.rows), range_), chunk.first_row + part.first,
                    branching_, output_.data(), part.chain});
  }

  [[nodiscard]] Result observe(u64 matches) const { return reader_.observe<Selected>(output_, matches); }

 private:
  Between<T> range_;
  bool branching_;
  u32 block_;
  SelectionReader reader_;
  LaunchableSpan<typename Selected::Item> output_;
  Kernel<SelectArguments<T, Selected>> kernel_;
};

template <class T, class Selected>
class OrderedScan final : public Workload {
 public:
  explicit OrderedScan(const ScanJob& job)
      : selection_(job),
        launches_(job.workspace,
                  selection_.shape(job.settings.optional_integer("grid").value_or(
                      job.workspace.gpu().multiprocessors * (kResidentChainThreads / block_of(job)))),
                  selection_.rows_per_tile(), sizeof(u32)) {}

  void run(Run& run) override {
    run.phase("scan");
    launches_.for_each(
        run, [&](const Chunk& chunk, const auto& part) { selection_.launch(run.stream(), chunk, part); });
  }

  [[nodiscard]] Result observe() const override { return selection_.observe(launches_.total()); }

 private:
  Selection<T, Selected> selection_;
  ChainedLaunches launches_;
};

template <class T>
class UnorderedScan final : public Workload {
 public:
  explicit UnorderedScan(const ScanJob& job)
      : selection_(job), matches_(job.workspace.allocate_on_device<u64>(1)) {}

  void run(Run& run) override {
    run.phase("scan");
    fill(run.stream(), matches_, 0);
    run.for_each_chunk("input", [&](const Chunk& chunk) {
      const u64 tiles = std::max<u64>(1, ceil_div<u64>(chunk.rows, selection_.rows_per_tile()));
      selection_.launch(run.stream(), chunk,
                        {0, chunk.rows, selection_.shape(tiles), {.total = matches_.data()}});
    });
  }

  [[nodiscard]] Result observe() const override { return selection_.observe(download(matches_).front()); }

 private:
  Selection<T, SelectedValues<T>> selection_;
  LaunchableSpan<u64> matches_;
};

}  // namespace

std::unique_ptr<Workload> make_cooperative_scan(const Job& any_job) {
  const ScanJob job{any_job};
  job.workspace.host_input("input");
  if (job.output() != "sum") throw Unsupported("cooperative gives only output: sum");
  return job.with_value_type(
      [&]<class T>(T) -> std::unique_ptr<Workload> { return std::make_unique<CooperativeScan<T>>(job); });
}

std::unique_ptr<Workload> make_tiled_scan(const Job& any_job) {
  const ScanJob job{any_job};
  return job.with_value_type([&]<class T>(T) -> std::unique_ptr<Workload> {
    if (job.output() == "sum") return std::make_unique<SumScan<T>>(job);
    if (job.output() == "bitmap") return std::make_unique<BitmapScan<T>>(job);
    if (job.output() == "values") return std::make_unique<OrderedScan<T, SelectedValues<T>>>(job);
    if (job.output() == "row_ids") return std::make_unique<OrderedScan<T, SelectedRowIds>>(job);
    return std::make_unique<UnorderedScan<T>>(job);
  });
}

}  // namespace opsweep
