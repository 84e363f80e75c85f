#include "harness/user_kernels/user_workload.hpp"
#include "operators/top_k/variants.hpp"

namespace opsweep {
namespace {

template <class T>
class UserTopK final : public UserWorkload<v2::TopK> {
 public:
  explicit UserTopK(const Job& job)
      : UserWorkload(job, top_k_contract()),
        keys_(job.workspace.allocate<T>("output", rows_to_keep(job.settings))),
        row_ids_(job.workspace.allocate<u64>("output", keys_.size())) {
    job_ = {.k = keys_.size(), .out_keys = address_of(keys_), .out_row_ids = address_of(row_ids_)};
    inputs_.bind(job.input(), job_.input);
  }

  void run(Run& run) override { run_module(run); }

  [[nodiscard]] Result observe() const override { return observe_top_k(keys_, row_ids_); }

 private:
  LaunchableSpan<T> keys_;
  LaunchableSpan<u64> row_ids_;
};

}  // namespace

Contract top_k_contract() { return {make_for_width<UserTopK>, sizeof(v2::TopK), "key_bytes"}; }

}  // namespace opsweep
