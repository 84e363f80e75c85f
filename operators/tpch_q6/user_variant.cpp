#include "harness/user_kernels/user_workload.hpp"
#include "operators/tpch_q6/lineitem.hpp"
#include "operators/tpch_q6/variants.hpp"

namespace opsweep {
namespace {

class UserQ6 final : public UserWorkload<v2::TpchQ6> {
 public:
  explicit UserQ6(const Job& job)
      : UserWorkload(job, tpch_q6_contract()),
        scales_(LineitemScales::of(job.input())),
        totals_(job.workspace.allocate_on_device<Totals>(1)) {
    const auto [ship_date, discount, quantity] = scales_.conditions();
    job_ = {
        .ship_date = ship_date, .discount = discount, .quantity = quantity, .totals = address_of(totals_)};
    inputs_.bind(job.input(), job_.input);
  }

  void run(Run& run) override {
    fill(run.stream(), totals_, 0);
    run_module(run);
  }

  [[nodiscard]] Result observe() const override { return {scales_.answers(download(totals_).front())}; }

 private:
  LineitemScales scales_;
  LaunchableSpan<Totals> totals_;
};

std::unique_ptr<Workload> make_user_q6(const Job& job) { return std::make_unique<UserQ6>(job); }

}  // namespace

Contract tpch_q6_contract() { return {make_user_q6, sizeof(v2::TpchQ6)}; }

}  // namespace opsweep
