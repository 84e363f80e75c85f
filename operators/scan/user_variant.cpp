#include "harness/user_kernels/user_workload.hpp"
#include "operators/scan/scan_result.hpp"

namespace opsweep {
namespace {

/// Version 1. Users' modules repeat this layout, so it never changes.
struct FirstScan {
  const void* values;
  u64 rows;
  i64 low;
  i64 high;
  Totals* totals;
  u32* out_bitmap;
  void* out_values;
  u64* out_row_ids;
  u64 ordered;
  LaunchableSpan<std::byte> scratch;

  static FirstScan of(const v2::Scan& job, LaunchableSpan<std::byte> scratch) {
    return {job.input.columns[0].values,
            job.input.rows,
            job.low,
            job.high,
            job.totals,
            job.out_bitmap,
            job.out_values,
            job.out_row_ids,
            job.is_ordered,
            scratch};
  }
};

template <class T>
class UserScan final : public UserWorkload<v2::Scan> {
 public:
  explicit UserScan(const ScanJob& job)
      : UserWorkload(job, scan_contract()),
        output_(job.output()),
        column_(job.column()),
        selection_(job),
        totals_(job.workspace.allocate_on_device<Totals>(1)) {
    if (output_ == "bitmap") bitmap_ = job.workspace.allocate<u32>("output", job.bitmap_words());
    if (output_.starts_with("values")) values_ = job.workspace.allocate<T>("output", job.output_rows);
    if (output_ == "row_ids") row_ids_ = job.workspace.allocate<u64>("output", job.output_rows);
    job_ = {.low = job.range<T>().low,
            .high = job.range<T>().high,
            .totals = address_of(totals_),
            .out_bitmap = address_of(bitmap_),
            .out_values = address_of(values_),
            .out_row_ids = address_of(row_ids_),
            .is_ordered = output_ == "values" || output_ == "row_ids"};
    inputs_.bind(job.input(), job_.input);
  }

  void run(Run& run) override {
    fill(run.stream(), totals_, 0);
    run_module(run, FirstScan::of);
  }

  [[nodiscard]] Result observe() const override {
    if (output_ == "bitmap") return observe_bitmap(bitmap_, column_);
    const Totals totals = download(totals_).front();
    if (output_ == "sum") return {answers_of(totals)};
    return output_ == "row_ids" ? selection_.observe<SelectedRowIds>(row_ids_, totals.matches)
                                : selection_.observe<SelectedValues<T>>(values_, totals.matches);
  }

 private:
  std::string output_;
  Column column_;
  SelectionReader selection_;
  LaunchableSpan<Totals> totals_;
  LaunchableSpan<u32> bitmap_;
  LaunchableSpan<T> values_;
  LaunchableSpan<u64> row_ids_;
};

std::unique_ptr<Workload> make_user_scan(const Job& any_job) {
  const ScanJob job{any_job};
  return job.with_value_type(
      [&]<class T>(T) -> std::unique_ptr<Workload> { return std::make_unique<UserScan<T>>(job); });
}

}  // namespace

Contract scan_contract() {
  return {make_user_scan, sizeof(v2::Scan), "value_bytes", "", sizeof(FirstScan), 1};
}

}  // namespace opsweep
