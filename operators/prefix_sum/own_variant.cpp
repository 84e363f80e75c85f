#include "operators/prefix_sum/own_variant.hpp"

#include "harness/measure/own_steps.hpp"
#include "operators/prefix_sum/observe_sums.hpp"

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
class OwnPrefixSum final : public Workload {
 public:
  OwnPrefixSum(const Case& c, Workspace& workspace)
      : steps_(c, prefix_sum_contract(), workspace),
        sums_(workspace.allocate<T>("output", workspace.input("input").rows)) {}

  void run(Run& run) override {
    steps_.launch(run, PrefixSumV1<T>{run.whole_input("input").column<T>(0), sums_.data(), steps_.scratch()});
  }

  [[nodiscard]] Result observe() const override { return observe_sums(sums_); }

 private:
  OwnSteps steps_;
  LaunchableSpan<T> sums_;
};

}  // namespace

Contract prefix_sum_contract() { return {"value_bytes", sizeof(PrefixSumV1<u32>), 1}; }

std::unique_ptr<Workload> make_own_prefix_sum(const Case& c, Workspace& workspace) {
  if (c.integer("value_bytes") == 4) return std::make_unique<OwnPrefixSum<u32>>(c, workspace);
  return std::make_unique<OwnPrefixSum<u64>>(c, workspace);
}

}  // namespace opsweep
