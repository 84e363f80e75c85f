// The variant shared_memory, in which every block holds the whole build side.
#include "operators/common/slices.hpp"
#include "operators/join/join_result.hpp"
#include "operators/join/shared_memory/shared_join_kernel.hpp"

namespace opsweep {
namespace {

template <class T>
class SharedMemoryJoin final : public GpuJoin<T> {
 public:
  explicit SharedMemoryJoin(const JoinJob& job)
      : GpuJoin<T>(job),
        join_(job, plan_shared_join<T>(job, 0), job.build_rows(), job.workspace.input("probe").chunk_rows) {
    const u64 max_rows = kMaxSharedRounds * plan_shared_join<T>(job, 0).rows_per_round;
    if (job.build_rows() > max_rows) {
      throw Unsupported(fmt::format("shared_memory takes at most {} build rows here; use radix", max_rows));
    }
    job.workspace.whole_input("build");
  }

  void run(Run& run) override {
    run.phase("join");
    this->clear_output(run);
    const ColumnRows<T> build = rows_of<T>(run.whole_input("build"));
    join_.start(run.stream());
    run.for_each_chunk("probe", [&](const Chunk& chunk) {
      join_.launch(run.stream(), build, rows_of<T>(chunk), chunk.rows, this->output_for_scrambled_keys());
    });
    join_.finish(run.stream(), build, this->output_for_scrambled_keys());
  }

 private:
  SharedJoinKernel<ColumnRows<T>> join_;
};

}  // namespace

std::unique_ptr<Workload> make_shared_memory_join(const Job& job) {
  return make_for_key_type<SharedMemoryJoin>(job);
}

}  // namespace opsweep
