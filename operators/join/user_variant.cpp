#include "harness/user_kernels/user_steps.hpp"
#include "operators/join/join_result.hpp"

namespace opsweep {
namespace {

/// Users' modules repeat this layout, so it never changes.
template <class T>
struct JoinV1 {
  LaunchablePtr<const T> build_keys;
  LaunchableSpan<const T> build_payloads;
  LaunchablePtr<const T> probe_keys;
  LaunchableSpan<const T> probe_payloads;
  i64 min_key;
  i64 max_key;
  u64 unique_keys;
  LaunchablePtr<Totals> totals;
  // Null for `output: sum`.
  LaunchablePtr<T> out_keys;
  LaunchablePtr<T> out_build_payloads;
  LaunchablePtr<T> out_probe_payloads;
  LaunchableSpan<std::byte> scratch;
};

template <class T>
class UserJoin final : public GpuJoin<T> {
 public:
  explicit UserJoin(const JoinJob& job)
      : GpuJoin<T>(job), steps_(job, join_contract()), build_keys_(job.build_keys()) {
    if (job.kind() != JoinKind::inner) throw Unsupported("a module's contract is for inner joins only");
  }

  void run(Run& run) override {
    this->clear_output(run);
    const Chunk build = run.whole_input("build");
    const Chunk probe = run.whole_input("probe");
    const JoinOutput<T>& output = this->output();
    const auto wanted = [&](LaunchableSpan<T> column) {
      return this->writes_rows() ? column.data() : LaunchablePtr<T>();
    };
    steps_.launch(run, JoinV1<T>{build.column<T>(0).data(), build.column<T>(1), probe.column<T>(0).data(),
                                 probe.column<T>(1), build_keys_.min, build_keys_.max, build_keys_.is_unique,
                                 output.totals, wanted(output.keys), wanted(output.build_payloads),
                                 wanted(output.probe_payloads), steps_.scratch()});
  }

 private:
  UserSteps steps_;
  Statistics build_keys_;
};

}  // namespace

Contract join_contract() { return {"key_bytes", sizeof(JoinV1<i32>), make_for_key_type<UserJoin>, 4}; }

}  // namespace opsweep
