// The variant cub.
#include "operators/scan/scan_cub.hpp"
#include "operators/scan/scan_result.hpp"

namespace opsweep {
namespace {

template <class T>
class CubScan : public Workload {
 protected:
  explicit CubScan(const ScanJob& job)
      : range_(job.range<T>()),
        scratch_(job.workspace.allocate_on_device<std::byte>(CubFilter<T>::scratch_bytes(job.rows()))) {}

  [[nodiscard]] CubFilter<T> filter(const Run& run, const Chunk& chunk) const {
    return {run.stream(), {chunk.column<T>(0), range_}, scratch_};
  }

 private:
  Between<T> range_;
  LaunchableSpan<std::byte> scratch_;
};

template <class T>
class CubSum final : public CubScan<T> {
 public:
  explicit CubSum(const ScanJob& job)
      : CubScan<T>(job),
        totals_by_chunk_(job.workspace.allocate_on_device<Totals>(job.workspace.input("input").chunks())) {}

  void run(Run& run) override {
    run.phase("scan");
    LaunchablePtr<Totals> totals = totals_by_chunk_.data();
    run.for_each_chunk("input", [&](const Chunk& chunk) {
      this->filter(run, chunk).sum(totals);
      totals = totals.offset(1);
    });
  }

  [[nodiscard]] Result observe() const override {
    Totals all;
    for (const Totals& totals : download(totals_by_chunk_)) all += totals;
    return {answers_of(all)};
  }

 private:
  LaunchableSpan<Totals> totals_by_chunk_;
};

template <class T>
class CubBitmap final : public CubScan<T> {
 public:
  explicit CubBitmap(const ScanJob& job)
      : CubScan<T>(job),
        column_(job.column()),
        words_(job.workspace.allocate<u32>("output", job.bitmap_words())) {}

  void run(Run& run) override {
    run.phase("scan");
    run.for_each_chunk("input", [&](const Chunk& chunk) {
      this->filter(run, chunk).bitmap(words_.subspan(chunk.first_row / 32).data());
    });
  }

  [[nodiscard]] Result observe() const override { return observe_bitmap(words_, column_); }

 private:
  Column column_;
  LaunchableSpan<u32> words_;
};

/// CUB cannot append to an earlier call's output, so it gets its input whole.
template <class T, class Selected>
class CubSelection final : public CubScan<T> {
 public:
  explicit CubSelection(const ScanJob& job)
      : CubScan<T>(job),
        reader_(job),
        output_(job.workspace.allocate<typename Selected::Item>("output", job.output_rows)),
        matches_(job.workspace.allocate_on_device<u64>(1)) {
    job.workspace.whole_input("input");
  }

  void run(Run& run) override {
    run.phase("scan");
    this->filter(run, run.whole_input("input")).select(Selected{}, output_.data(), matches_.data());
  }

  [[nodiscard]] Result observe() const override {
    return reader_.observe<Selected>(output_, download(matches_).front());
  }

 private:
  SelectionReader reader_;
  LaunchableSpan<typename Selected::Item> output_;
  LaunchableSpan<u64> matches_;
};

}  // namespace

std::unique_ptr<Workload> make_cub_scan(const Job& any_job) {
  const ScanJob job{any_job};
  return job.with_value_type([&]<class T>(T) -> std::unique_ptr<Workload> {
    if (job.output() == "sum") return std::make_unique<CubSum<T>>(job);
    if (job.output() == "bitmap") return std::make_unique<CubBitmap<T>>(job);
    if (job.output() == "row_ids") return std::make_unique<CubSelection<T, SelectedRowIds>>(job);
    return std::make_unique<CubSelection<T, SelectedValues<T>>>(job);
  });
}

}  // namespace opsweep
