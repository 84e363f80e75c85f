#include "operators/group_by/own_variant.hpp"

#include "harness/measure/own_steps.hpp"

namespace opsweep {
namespace {

/// Users' modules repeat this layout, so it never changes. The output's room would give the answer away.
template <class T>
struct GroupByV1 {
  LaunchablePtr<const T> keys;
  LaunchableSpan<const T> values;
  LaunchablePtr<u64> groups;
  LaunchablePtr<T> out_keys;
  LaunchablePtr<u64> out_sums;
  LaunchableSpan<std::byte> scratch;
};

template <class T>
class OwnGroupBy final : public Workload {
 public:
  explicit OwnGroupBy(const GroupJob& job)
      : steps_(job.settings, group_by_contract(), job.workspace),
        output_(job.allocate_output<T>(job.workspace.allocate_on_device<u64>(1).data())) {}

  void run(Run& run) override {
    fill(run.stream(), LaunchableSpan(output_.groups, 1), 0);
    const Chunk input = run.whole_input("input");
    steps_.launch(run, GroupByV1<T>{input.column<T>(0).data(), input.column<T>(1), output_.groups,
                                    output_.keys.data(), output_.sums.data(), steps_.scratch()});
  }

  [[nodiscard]] Result observe() const override { return observe_groups(output_); }

 private:
  OwnSteps steps_;
  GroupOutput<T> output_;
};

}  // namespace

Contract group_by_contract() { return {"key_bytes", sizeof(GroupByV1<i32>), 4}; }

std::unique_ptr<Workload> make_own_group_by(const GroupJob& job) {
  if (job.settings.integer("key_bytes") == 4) return std::make_unique<OwnGroupBy<i32>>(job);
  return std::make_unique<OwnGroupBy<i64>>(job);
}

}  // namespace opsweep
