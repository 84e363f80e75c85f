#include "harness/user_kernels/user_workload.hpp"
#include "operators/sort/variants.hpp"

namespace opsweep {
namespace {

template <class T, class P>
class UserSort final : public UserWorkload<v2::Sort, GpuSort<T, P>> {
 public:
  explicit UserSort(const Job& job) : UserSort::UserWorkload(job, sort_contract(), job) {
    this->job_.out_keys = address_of(this->output().keys);
    if (kPayloadBytes<P> != 0) this->job_.out_payloads = address_of(this->output().payloads);
    this->inputs_.bind(job.input(), this->job_.input);
  }

  void run(Run& run) override { this->run_module(run); }
};

std::unique_ptr<Workload> make_user_sort(const Job& job) { return make_for_row_type<UserSort>(job); }

}  // namespace

Contract sort_contract() { return {make_user_sort, sizeof(v2::Sort), "key_bytes", "payload_bytes"}; }

}  // namespace opsweep
