// The variant cub.
#include "operators/top_k/top_k_cub.hpp"
#include "operators/top_k/variants.hpp"

namespace opsweep {
namespace {

template <class T>
class WholeCubTopK final : public Workload {
 public:
  explicit WholeCubTopK(const Job& job)
      : output_(allocate_ranked_rows<T>(job.workspace, "output", rows_to_keep(job.settings))),
        scratch_(job.workspace.allocate<std::byte>(
            "scratch", CubTopK<T>::scratch_bytes(job.workspace.whole_input("input").rows))) {
    job.workspace.note("algorithm", cub_top_k_method());
  }

  void run(Run& run) override {
    run.phase("select");
    const LaunchableSpan<const T> keys = run.whole_input("input").column<T>(0);
    if (!keys.empty()) CubTopK<T>::run(run.stream(), keys, output_, scratch_);
  }

  [[nodiscard]] Result observe() const override { return observe_top_k(output_.keys, output_.payloads); }

 private:
  RankedRows<T> output_;
  LaunchableSpan<std::byte> scratch_;
};

}  // namespace

std::unique_ptr<Workload> make_cub_top_k(const Job& job) { return make_for_width<WholeCubTopK>(job); }

}  // namespace opsweep
