// The variant cub.
#include <fmt/core.h>

#include "harness/measure/run.hpp"
#include "operators/common/slices.hpp"
#include "operators/group_by/reduce_cub.hpp"
#include "operators/group_by/variants.hpp"

namespace opsweep {
namespace {

template <class T>
class CubGroupBy final : public Workload {
 public:
  explicit CubGroupBy(const Job& job)
      : sorted_{job.workspace.allocate<T>("scratch", job.input().rows()),
                job.workspace.allocate<T>("scratch", job.input().rows())},
        scratch_(job.workspace.allocate<std::byte>("scratch", cub_sort_scratch_bytes<T>(job.input().rows()))),
        output_(allocate_groups<T>(job, job.workspace.allocate_on_device<u64>(1).data())) {
    job.workspace.whole_input("input");
  }

  void run(Run& run) override {
    run.phase("sort");
    CubSort<T>::sort(run.stream(), rows_of<T>(run.whole_input("input")), sorted_, scratch_);
    run.phase("group");
    cub_reduce_by_key(run.stream(), sorted_, output_, scratch_);
  }

  [[nodiscard]] Result observe() const override { return observe_groups(output_); }

 private:
  OutputColumns<T> sorted_;
  LaunchableSpan<std::byte> scratch_;
  GroupOutput<T> output_;
};

}  // namespace

std::unique_ptr<Workload> make_cub_group_by(const Job& job) {
  if (job.input().rows() > kMaxCubReducedRows)
    throw Unsupported(fmt::format("cub takes at most {} rows", kMaxCubReducedRows));
  return make_for_width<CubGroupBy>(job);
}

}  // namespace opsweep
