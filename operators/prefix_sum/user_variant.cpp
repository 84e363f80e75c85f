#include "harness/user_kernels/user_steps.hpp"
#include "operators/prefix_sum/variants.hpp"

namespace opsweep {
namespace {

/// Users' modules repeat this layout, so it never changes.
template <class T>
struct PrefixSumV1 {
  LaunchableSpan<const T> values;
  LaunchablePtr<T> out_sums;
  LaunchableSpan<std::byte> scratch;
};

template <class T>
class UserPrefixSum final : public Workload {
 public:
  explicit UserPrefixSum(const Job& job)
      : steps_(job, prefix_sum_contract()), sums_(job.workspace.allocate<T>("output", job.input().rows())) {}

  void run(Run& run) override {
    steps_.launch(run, PrefixSumV1<T>{run.whole_input("input").column<T>(0), sums_.data(), steps_.scratch()});
  }

  [[nodiscard]] Result observe() const override { return observe_sums(sums_); }

 private:
  UserSteps steps_;
  LaunchableSpan<T> sums_;
};

}  // namespace

Contract prefix_sum_contract() {
  return {"value_bytes", sizeof(PrefixSumV1<i32>), make_for_width<UserPrefixSum>, 1};
}

}  // namespace opsweep
