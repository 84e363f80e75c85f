// The sorts that need no spill, and what `auto` runs.
#include "operators/sort/radix_sort.hpp"

namespace opsweep {
namespace {

template <class T, class P>
LaunchableSpan<std::byte> allocate_for_cub(const Job& job, u32 bits) {
  return job.workspace.allocate<std::byte>(
      "scratch", cub_sort_scratch_bytes<T, P>(job.workspace.whole_input("input").rows, bits));
}

template <class T, class P>
class PlainCubSort final : public GpuSort<T, P> {
 public:
  explicit PlainCubSort(const Job& job)
      : GpuSort<T, P>(job), scratch_(allocate_for_cub<T, P>(job, 8 * sizeof(T))) {}

  void run(Run& run) override {
    run.phase("sort");
    CubSort<T, P>::sort(run.stream(), rows_of<T, P>(run.whole_input("input")), this->output(), scratch_);
  }

 private:
  LaunchableSpan<std::byte> scratch_;
};

template <class T, class P>
class FallbackSort final : public GpuSort<T, P> {
 public:
  explicit FallbackSort(const Job& job)
      : GpuSort<T, P>(job), fallback_(job), scratch_(allocate_for_cub<T, P>(job, varying_bits(job))) {}

  void run(Run& run) override {
    run.phase("sort");
    fallback_.sort(run, rows_of<T, P>(run.whole_input("input")), this->output(), scratch_);
  }

 private:
  CubFallback<T, P> fallback_;
  LaunchableSpan<std::byte> scratch_;
};

template <class T, class P>
class OneBlockSort final : public GpuSort<T, P> {
 public:
  OneBlockSort(const Job& job, const BucketPlan<T, P>& plan)
      : GpuSort<T, P>(job),
        plan_(plan),
        sort_(job.workspace.kernel<BucketArguments<ColumnRows<T, P>>>("sort_buckets",
                                                                      entry_for<T, P>("columns"))) {
    job.workspace.whole_input("input");
  }

  void run(Run& run) override {
    run.phase("sort");
    sort_.launch(run.stream(), plan_.usual_shape(),
                 {rows_of<T, P>(run.whole_input("input")), plan_.radix(), this->output()});
  }

 private:
  BucketPlan<T, P> plan_;
  Kernel<BucketArguments<ColumnRows<T, P>>> sort_;
};

/// For keys that are known to ascend.
template <class T, class P>
class CopyingSort final : public GpuSort<T, P> {
 public:
  explicit CopyingSort(const Job& job) : GpuSort<T, P>(job), copy_(job.workspace) {}

  void run(Run& run) override {
    run.phase("copy");
    run.for_each_chunk("input", [&](const Chunk& chunk) {
      copy_(run.stream(), this->output().keys.subspan(chunk.first_row).data(), chunk.column<T>(0));
      if constexpr (kPayloadBytes<P> != 0)
        copy_(run.stream(), this->output().payloads.subspan(chunk.first_row).data(), chunk.column<P>(1));
    });
  }

 private:
  KernelCopy copy_;
};

template <class T, class P>
std::unique_ptr<Workload> make_bucket_sort(const Job& job, const BucketPlan<T, P>& plan,
                                           std::optional<SortCosts> costs = {}) {
  if (plan.radix().bits == 0) return std::make_unique<OneBlockSort<T, P>>(job, plan);
  return std::make_unique<RadixSort<T, P>>(job, plan, costs);
}

/// Empty if the radix sort beats CUB on any keys. It does in a single block, and where CUB would read the
/// keys over the link twice.
template <class T, class P>
std::optional<SortCosts> costs_to_weigh(const Job& job, const BucketPlan<T, P>& plan) {
  if (plan.radix().bits == 0 || job.workspace.input("input").columns.front().is_read_over_link())
    return std::nullopt;
  constexpr u32 kRowBytes = sizeof(T) + kPayloadBytes<P>;
  const u64 bytes = job.input().rows() * kRowBytes;
  return SortCosts{bytes,
                   2 * MachineCosts(job.workspace).stream_per_byte * bytes,
                   kRowBytes,
                   sizeof(Pair<T, P>),
                   static_cast<u32>(plan.partitioning().passes.size()),
                   ceil_div(varying_bits(job), 8U)};
}

}  // namespace

std::unique_ptr<Workload> make_cub_sort(const Job& job) { return make_for_row_type<PlainCubSort>(job); }

std::unique_ptr<Workload> make_radix_sort(const Job& job) {
  return with_row_type(
      job, [&]<class T, class P>(Pair<T, P>) { return make_bucket_sort(job, BucketPlan<T, P>(job)); });
}

std::unique_ptr<Workload> make_auto_sort(const Job& job) {
  return with_row_type(job, [&]<class T, class P>(Pair<T, P>) -> std::unique_ptr<Workload> {
    Workspace& workspace = job.workspace;
    const auto chosen = [&](const char* algorithm, std::unique_ptr<Workload> workload) {
      workspace.note("algorithm", algorithm);
      return workload;
    };
    if (key_statistics(job).is_sorted) return chosen("copy", std::make_unique<CopyingSort<T, P>>(job));

    const FeedShape& input = workspace.input("input");
    const u64 output_bytes = workspace.is_on_host("output") ? 0 : input.rows * (sizeof(T) + kPayloadBytes<P>);
    const auto fits = [&](u64 scratch_bytes) {
      return input.device_bytes_to_stay() - input.device_bytes() + output_bytes +
                 (workspace.is_on_host("scratch") ? 0 : scratch_bytes) <=
             workspace.device_bytes_left();
    };
    const BucketPlan<T, P> plan(job);
    const std::optional<SortCosts> costs = costs_to_weigh(job, plan);
    if ((!costs || costs->is_worth_a_survey()) &&
        fits(plan.radix().bits == 0 ? 0 : RadixSort<T, P>::scratch_bytes(job, plan)))
      return chosen("radix", make_bucket_sort(job, plan, costs));
    if (fits(cub_sort_scratch_bytes<T, P>(input.rows, varying_bits(job))))
      return chosen("cub", std::make_unique<FallbackSort<T, P>>(job));
    return chosen("spilling", make_spilling_sort(job));
  });
}

}  // namespace opsweep
