#include "harness/user_kernels/user_workload.hpp"
#include "operators/prefix_sum/variants.hpp"

namespace opsweep {
namespace {

/// Version 1. Users' modules repeat this layout, so it never changes.
struct FirstPrefixSum {
  const void* values;
  u64 rows;
  void* out_sums;
  LaunchableSpan<std::byte> scratch;

  static FirstPrefixSum of(const v2::PrefixSum& job, LaunchableSpan<std::byte> scratch) {
    return {job.input.columns[0].values, job.input.rows, job.out_sums, scratch};
  }
};

template <class T>
class UserPrefixSum final : public UserWorkload<v2::PrefixSum> {
 public:
  explicit UserPrefixSum(const Job& job)
      : UserWorkload(job, prefix_sum_contract()),
        sums_(job.workspace.allocate<T>("output", job.input().rows())) {
    job_.out_sums = address_of(sums_);
    inputs_.bind(job.input(), job_.input);
  }

  void run(Run& run) override { run_module(run, FirstPrefixSum::of); }

  [[nodiscard]] Result observe() const override { return observe_sums(sums_); }

 private:
  LaunchableSpan<T> sums_;
};

}  // namespace

Contract prefix_sum_contract() {
  return {make_for_width<UserPrefixSum>, sizeof(v2::PrefixSum), "value_bytes", "", sizeof(FirstPrefixSum), 1};
}

}  // namespace opsweep
