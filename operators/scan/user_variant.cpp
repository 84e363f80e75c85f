#include "harness/user_kernels/user_steps.hpp"
#include "operators/scan/scan_result.hpp"

namespace opsweep {
namespace {

/// Users' modules repeat this layout, so it never changes. The outputs that are not asked for are null.
template <class T>
struct ScanV1 {
  LaunchableSpan<const T> values;
  i64 low;
  i64 high;
  LaunchablePtr<Totals> totals;
  LaunchablePtr<u32> bitmap;
  LaunchablePtr<T> out_values;
  LaunchablePtr<u64> out_row_ids;
  u64 ordered;
  LaunchableSpan<std::byte> scratch;
};

template <class T>
class UserScan final : public Workload {
 public:
  explicit UserScan(const ScanJob& job)
      : steps_(job, scan_contract()),
        output_(job.output()),
        column_(job.column()),
        range_(job.range<T>()),
        selection_(job),
        totals_(job.workspace.allocate_on_device<Totals>(1)) {
    if (output_ == "bitmap") bitmap_ = job.workspace.allocate<u32>("output", job.bitmap_words());
    if (output_.starts_with("values")) values_ = job.workspace.allocate<T>("output", job.output_rows);
    if (output_ == "row_ids") row_ids_ = job.workspace.allocate<u64>("output", job.output_rows);
  }

  void run(Run& run) override {
    fill(run.stream(), totals_, 0);
    steps_.launch(run, ScanV1<T>{run.whole_input("input").column<T>(0), range_.low, range_.high,
                                 totals_.data(), bitmap_.data(), values_.data(), row_ids_.data(),
                                 output_ == "values" || output_ == "row_ids", steps_.scratch()});
  }

  [[nodiscard]] Result observe() const override {
    if (output_ == "bitmap") return observe_bitmap(bitmap_, column_);
    const Totals totals = download(totals_).front();
    if (output_ == "sum") return {answers_of(totals)};
    return output_ == "row_ids" ? selection_.observe<SelectedRowIds>(row_ids_, totals.matches)
                                : selection_.observe<SelectedValues<T>>(values_, totals.matches);
  }

 private:
  UserSteps steps_;
  std::string output_;
  Column column_;
  Between<T> range_;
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

Contract scan_contract() { return {"value_bytes", sizeof(ScanV1<i32>), make_user_scan, 1}; }

}  // namespace opsweep
