#include "harness/user_kernels/user_workload.hpp"
#include "operators/group_by/variants.hpp"

namespace opsweep {
namespace {

/// Version 1. Users' modules repeat this layout, so it never changes.
struct FirstGroupBy {
  const void* keys;
  const void* values;
  u64 rows;
  u64* groups;
  void* out_keys;
  u64* out_sums;
  LaunchableSpan<std::byte> scratch;

  static FirstGroupBy of(const v2::GroupBy& job, LaunchableSpan<std::byte> scratch) {
    const auto& [keys, values] = job.input.columns;
    return {keys.values, values.values, job.input.rows, job.groups, job.out_keys, job.out_sums, scratch};
  }
};

template <class T>
class UserGroupBy final : public UserWorkload<v2::GroupBy> {
 public:
  explicit UserGroupBy(const Job& job)
      : UserWorkload(job, group_by_contract()),
        count_(job.workspace.allocate_on_device<u64>(1)),
        output_(allocate_groups<T>(job, count_.data())) {
    job_ = {.groups = address_of(count_),
            .out_keys = address_of(output_.keys),
            .out_sums = address_of(output_.sums)};
    inputs_.bind(job.input(), job_.input);
  }

  void run(Run& run) override {
    fill(run.stream(), count_, 0);
    run_module(run, FirstGroupBy::of);
  }

  [[nodiscard]] Result observe() const override { return observe_groups(output_); }

 private:
  LaunchableSpan<u64> count_;
  GroupOutput<T> output_;
};

}  // namespace

Contract group_by_contract() {
  return {make_for_width<UserGroupBy>, sizeof(v2::GroupBy), "key_bytes", "", sizeof(FirstGroupBy), 4};
}

}  // namespace opsweep
