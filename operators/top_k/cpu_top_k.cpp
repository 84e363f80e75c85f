// The variant cpu.
#include <array>
#include <atomic>
#include <functional>

#include "operators/top_k/variants.hpp"

namespace opsweep {
namespace {

/// Histograms narrow the window until it has few rows. One more read takes those above it and gathers those
/// in it.
template <class T>
class CpuTopK final : public Workload {
  using Row = Pair<T, i64>;
  static constexpr u64 kFewRows = 1 << 19;
  static constexpr u64 kBlockRows = 1 << 12;

 public:
  explicit CpuTopK(const Job& job)
      : threads_(job.workspace.threads()),
        whole_(whole_window<T>(job)),
        keys_(job.workspace.allocate_on_host<T>(Role::output, whole_.wanted)),
        rows_(job.workspace.allocate_on_host<i64>(Role::output, whole_.wanted)),
        undecided_(
            job.workspace.allocate_on_host<Row>(Role::scratch, std::min(job.input().rows(), kFewRows))) {}

  void run(Run& run) override {
    run.phase("select");
    const std::span<const T> keys = run.host_column<T>("input", 0);
    KeyWindow<T> window = whole_;
    for (u64 rows = keys.size(); window.span != 0 && rows > kFewRows;) {
      const auto bins = histogram(keys, window);
      u32 bin = kWindowBins - 1;
      u64 above = 0;
      for (; above + bins[bin] < window.wanted; --bin) above += bins[bin];
      rows = bins[bin];
      window = window.narrowed(bin, above, rows);
    }
    run.phase("sift");
    sift(keys, window);
  }

  [[nodiscard]] Result observe() const override { return observe_top_k(keys_, rows_); }

 private:
  [[nodiscard]] std::array<u64, kWindowBins> histogram(std::span<const T> keys, KeyWindow<T> window) const {
    u64 bins[kWindowBins]{};
    const u32 shift = window.shift();
#pragma omp parallel for num_threads(threads_) reduction(+ : bins[ : kWindowBins]) firstprivate(window, shift)
    for (u64 row = 0; row < keys.size(); ++row) {
      if (const Bits<T> offset = offset_from(window.low, keys[row]); offset <= window.span)
        ++bins[offset >> shift];
    }
    return std::to_array(bins);
  }

  void sift(std::span<const T> keys, KeyWindow<T> window) const {
    const auto high = static_cast<T>(window.low + window.span);
    std::atomic<u64> above = 0;
    std::atomic<u64> within = 0;
#pragma omp parallel num_threads(threads_) firstprivate(window, high)
    {
      std::vector<Row> found(kBlockRows + 1);
#pragma omp for
      for (u64 first = 0; first < keys.size(); first += kBlockRows) {
        auto end = found.begin();
        for (u64 row = first; row < std::min(first + kBlockRows, keys.size()); ++row) {
          *end = {keys[row], static_cast<i64>(row)};
          end += keys[row] >= window.low ? 1 : 0;
        }
        const auto middle =
            std::partition(found.begin(), end, [&](const Row& row) { return row.key > high; });
        u64 position = middle != found.begin() ? above.fetch_add(middle - found.begin()) : 0;
        std::for_each(found.begin(), middle, [&](const Row& row) { write(position++, row); });
        position = middle != end ? within.fetch_add(end - middle) : 0;
        if (window.span != 0) std::ranges::copy(middle, end, undecided_.subspan(position).begin());
        for (auto tie = middle; window.span == 0 && tie != end && position < window.wanted; ++tie)
          write(keys_.size() - ++position, *tie);
      }
    }
    if (window.span == 0) return;
    const std::span<Row> rows = undecided_.first(within);
    std::ranges::nth_element(rows, rows.begin() + static_cast<i64>(window.wanted), std::greater(), &Row::key);
    for (u64 i = 0; i < window.wanted; ++i) write(above + i, rows[i]);
  }

  void write(u64 position, const Row& row) const {
    keys_[position] = row.key;
    rows_[position] = row.payload;
  }

  int threads_;
  KeyWindow<T> whole_;
  std::span<T> keys_;
  std::span<i64> rows_;
  std::span<Row> undecided_;
};

}  // namespace

std::unique_ptr<Workload> make_cpu_top_k(const Job& job) { return make_for_width<CpuTopK>(job); }

}  // namespace opsweep
