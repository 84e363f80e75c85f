#include "harness/user_kernels/user_steps.hpp"
#include "operators/group_by/variants.hpp"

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
class UserGroupBy final : public Workload {
 public:
  explicit UserGroupBy(const Job& job)
      : steps_(job, group_by_contract()),
        output_(allocate_groups<T>(job, job.workspace.allocate_on_device<u64>(1).data())) {}

  void run(Run& run) override {
    fill(run.stream(), LaunchableSpan(output_.groups, 1), 0);
    const Chunk input = run.whole_input("input");
    steps_.launch(run, GroupByV1<T>{input.column<T>(0).data(), input.column<T>(1), output_.groups,
                                    output_.keys.data(), output_.sums.data(), steps_.scratch()});
  }

  [[nodiscard]] Result observe() const override { return observe_groups(output_); }

 private:
  UserSteps steps_;
  GroupOutput<T> output_;
};

}  // namespace

Contract group_by_contract() { return {"key_bytes", sizeof(GroupByV1<i32>), make_for_width<UserGroupBy>, 4}; }

}  // namespace opsweep
