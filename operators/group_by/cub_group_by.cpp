// The variant cub.
#include <fmt/core.h>

#include "harness/measure/run.hpp"
#include "operators/group_by/group_job.hpp"
#include "operators/group_by/reduce_cub.hpp"
#include "operators/partition/partitioner.hpp"

namespace opsweep {
namespace {

template <class T>
class CubGroupBy final : public Workload {
  static constexpr u32 kKeyBits = 8 * sizeof(T);

 public:
  explicit CubGroupBy(const GroupJob& job)
      : sorted_{job.workspace.allocate<T>("scratch", job.rows()),
                job.workspace.allocate<T>("scratch", job.rows())},
        scratch_(
            job.workspace.allocate<std::byte>("scratch", cub_sort_scratch_bytes<T>(job.rows(), kKeyBits))),
        output_(job.allocate_output<T>(job.workspace.allocate_on_device<u64>(1).data())) {
    job.workspace.whole_input("input");
  }

  void run(Run& run) override {
    run.phase("sort");
    cub_sort(run.stream(), rows_of<T>(run.whole_input("input")), 0, kKeyBits, sorted_, scratch_);
    run.phase("group");
    cub_reduce_by_key(run.stream(), sorted_, output_, scratch_);
  }

  [[nodiscard]] Result observe() const override { return observe_groups(output_); }

 private:
  SortedColumns<T> sorted_;
  LaunchableSpan<std::byte> scratch_;
  GroupOutput<T> output_;
};

}  // namespace

template <class T>
std::unique_ptr<Workload> make_cub_group_by(const GroupJob& job) {
  if (job.rows() > kMostCubReducedRows)
    throw Unsupported(fmt::format("cub takes at most {} rows", kMostCubReducedRows));
  return std::make_unique<CubGroupBy<T>>(job);
}

template std::unique_ptr<Workload> make_cub_group_by<i32>(const GroupJob&);
template std::unique_ptr<Workload> make_cub_group_by<i64>(const GroupJob&);

}  // namespace opsweep
