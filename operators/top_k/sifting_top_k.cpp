// The variant auto.
#include <bit>
#include <cmath>

#include "operators/top_k/variants.hpp"

namespace opsweep {
namespace {

/// Where in a sample the bounds are taken, counted from its greatest key. The k-th greatest of all rows lies
/// outside them less than once in a million times.
struct SampleRanks {
  SampleRanks(u64 rows, u64 k) : size(std::min<u64>(rows / 16, 1 << 16)) {
    const double share = static_cast<double>(k) / std::max<u64>(rows, 1);
    const double margin = 5 * std::sqrt(size * share * (1 - share)) + 8;
    lower = static_cast<u64>(size * share + margin) + 1;
    upper = static_cast<u64>(std::max(size * share - margin, 0.0));
    const double between = lower - upper;
    rows_between = static_cast<u64>((between + 6 * std::sqrt(between) + 16) * rows / std::max<u64>(size, 1));
  }

  u64 size;
  u64 lower = 0;
  u64 upper = 0;         ///< With 0, the bound is the column's maximum.
  u64 rows_between = 0;  ///< At most, in the whole input.
};

template <class T>
class SiftingTopK final : public Workload {
  /// Fewer are read again from the cache sooner than a sample is taken.
  static constexpr u64 kMinSampledRows = 1 << 21;

 public:
  explicit SiftingTopK(const Job& job)
      : input_(job.workspace.input("input")),
        window_(whole_window<T>(job)),
        steps_(ceil_div<u32>(std::bit_width(window_.span), kWindowBits)),
        multiprocessors_(job.workspace.gpu().multiprocessors),
        ranks_(input_.rows, window_.wanted),
        output_(allocate_ranked_rows<T>(job.workspace, "output", window_.wanted)),
        state_(job.workspace.allocate_on_device<TopKState<T>>(1).data()),
        sample_keys_(job.workspace.kernel<BoundsArguments<T>>("top_k_search", entry_for<T>("sample"))),
        narrow_(job.workspace.kernel<NarrowArguments<T>>("top_k_search", entry_for<T>("narrow"))),
        sift_(job.workspace.kernel<SiftArguments<T>>("top_k_sift", entry_for<T>("sift"))),
        settle_(job.workspace.kernel<SettleArguments<T>>("top_k_search", entry_for<T>("settle"))),
        take_(job.workspace.kernel<TakeArguments<T>>("top_k_search", entry_for<T>("take"))) {
    const u64 k = window_.wanted;
    if (input_.chunks() > 1) {
      const u64 room = std::min(input_.rows, k + std::max(k, input_.chunk_rows));
      candidates_ = allocate_ranked_rows<T>(job.workspace, "scratch", room);
      spare_ = allocate_ranked_rows<T>(job.workspace, "scratch", room < input_.rows ? room : 0);
      job.workspace.note("algorithm", "streaming");
    } else if (input_.rows >= (input_.is_read_over_link() ? kMinSampledRows / 32 : kMinSampledRows)) {
      sample_ = job.workspace.allocate_on_device<T>(ranks_.size);
      candidates_ = allocate_ranked_rows<T>(job.workspace, "scratch",
                                            std::min(input_.rows, ranks_.rows_between + 2 * k));
      job.workspace.note("algorithm", "sampling");
    } else {
      job.workspace.note("algorithm", "histograms");
    }
  }

  void run(Run& run) override {
    if (input_.chunks() > 1) return stream_chunks(run);
    run.phase(sample_.empty() ? "select" : "estimate");
    const LaunchableSpan<const T> keys = run.whole_input("input").column<T>(0);
    if (!sample_.empty()) {
      find_bounds(run.stream(), keys);
      run.phase("sift");
      sift(run.stream(), keys, 0, candidates_);
      run.phase("select");
    }
    select(run.stream(), candidates_, keys, output_);
  }

  [[nodiscard]] Result observe() const override { return observe_top_k(output_.keys, output_.payloads); }

 private:
  /// Without a sample, they are the column's minimum and maximum.
  void find_bounds(const Stream& stream, LaunchableSpan<const T> keys) const {
    const bool has_lower = !sample_.empty() && ranks_.lower <= ranks_.size;
    const bool has_upper = !sample_.empty() && ranks_.upper != 0;
    const KeyWindow<T> lower{window_.low, has_lower ? window_.span : 0, ranks_.lower};
    const KeyWindow<T> upper = has_upper ? KeyWindow<T>{window_.low, window_.span, ranks_.upper}
                                         : KeyWindow<T>{static_cast<T>(window_.low + window_.span), 0, 0};
    sample_keys_.launch(stream, {static_cast<u32>(sample_.size() / kSearchThreads + 2), kSearchThreads},
                        {keys, sample_, {lower, upper}, state_});
    for (u32 step = 0; step <= steps_ && !sample_.empty(); ++step)
      narrow_.launch(stream, {2 * tiles_in(sample_.size(), kSearchThreads), kSearchThreads},
                     {state_, false, step});
  }

  void sift(const Stream& stream, LaunchableSpan<const T> keys, u64 first_row,
            const RankedRows<T>& candidates) const {
    const u32 blocks =
        std::min(tiles_in(keys.size(), kSiftThreads), kSiftBlocksPerMultiprocessor * multiprocessors_);
    sift_.launch(stream, {blocks, kSiftThreads}, {keys, first_row, output_, candidates, state_});
  }

  /// Writes the greatest of the candidates, or else of `keys`, to the front of `target`.
  void select(const Stream& stream, const RankedRows<T>& candidates, LaunchableSpan<const T> keys,
              RankedRows<T> target) const {
    const LaunchShape shape{std::min(2 * multiprocessors_, tiles_in(input_.rows, kSearchThreads)),
                            kSearchThreads};
    settle_.launch(stream, {1, kSearchThreads},
                   {candidates, {{keys.data(), {}, keys.size()}, window_}, state_});
    for (u32 step = 0; step < steps_; ++step) narrow_.launch(stream, shape, {state_, true, step});
    target.keys = target.keys.subspan(0, window_.wanted);
    take_.launch(stream, shape, {state_, steps_, target});
  }

  /// The candidates are thinned out to the greatest k whenever the next chunk might overflow them.
  void stream_chunks(Run& run) const {
    run.phase("sift");
    find_bounds(run.stream(), {});
    RankedRows<T> candidates = candidates_;
    RankedRows<T> spare = spare_;
    u64 most_candidates = 0;
    run.for_each_chunk("input", [&](const Chunk& chunk) {
      if (most_candidates + chunk.rows > candidates.keys.size()) {
        select(run.stream(), candidates, {}, spare);
        std::swap(candidates, spare);
        most_candidates = window_.wanted;
      }
      sift(run.stream(), chunk.column<T>(0), chunk.first_row, candidates);
      most_candidates += chunk.rows;
    });
    run.phase("select");
    select(run.stream(), candidates, {}, output_);
  }

  static u32 tiles_in(u64 rows, u32 threads) {
    return std::max<u64>(ceil_div<u64>(rows, threads * kTopKRowsPerThread<T>), 1);
  }

  FeedShape input_;
  KeyWindow<T> window_;
  u32 steps_;
  u32 multiprocessors_;
  SampleRanks ranks_;
  RankedRows<T> output_;
  LaunchablePtr<TopKState<T>> state_;
  LaunchableSpan<T> sample_;
  RankedRows<T> candidates_;
  RankedRows<T> spare_;
  Kernel<BoundsArguments<T>> sample_keys_;
  Kernel<NarrowArguments<T>> narrow_;
  Kernel<SiftArguments<T>> sift_;
  Kernel<SettleArguments<T>> settle_;
  Kernel<TakeArguments<T>> take_;
};

}  // namespace

std::unique_ptr<Workload> make_auto_top_k(const Job& job) { return make_for_width<SiftingTopK>(job); }

}  // namespace opsweep
