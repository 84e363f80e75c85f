// The variant cpu.
#include "operators/common/partitioner/cpu_partitioner.hpp"
#include "operators/sort/variants.hpp"

namespace opsweep {
namespace {

template <class T, class P>
class CpuSort final : public Workload {
  using Row = Pair<T, P>;
  /// With more, a thread's lines for combining writes would leave its cache.
  static constexpr u32 kMaxDigitBits = 11;

 public:
  explicit CpuSort(const Job& job)
      : min_(static_cast<T>(key_statistics(job).min)),
        bits_(std::bit_width(offset_from<i64>(min_, key_statistics(job).max) | 1)),
        digit_bits_(ceil_div(bits_, ceil_div(bits_, kMaxDigitBits))),
        threads_(job.workspace.threads()),
        partitioner_(job.workspace, digit(0)),
        keys_(job.workspace.allocate_on_host<T>(Role::output, job.input().rows())),
        payloads_(
            job.workspace.allocate_on_host<P>(Role::output, kPayloadBytes<P> != 0 ? job.input().rows() : 0)),
        rows_(job.workspace.allocate_on_host<Row>(Role::scratch, job.input().rows())),
        spare_(job.workspace.allocate_on_host<Row>(Role::scratch, job.input().rows())) {}

  void run(Run& run) override {
    run.phase("sort");
    const std::span<const T> keys = run.host_column<T>("input", 0);
    partitioner_.use(digit(0));
    partitioner_.count(keys);
    partitioner_.scatter(keys, kPayloadBytes<P> != 0 ? run.host_column<P>("input", 1) : std::span<const P>(),
                         rows_.data());
    for (u32 first_bit = digit_bits_; first_bit < bits_; first_bit += digit_bits_) {
      partitioner_.use(digit(first_bit));
      partitioner_.partition(rows_, spare_.data());
      std::swap(rows_, spare_);
    }
#pragma omp parallel for num_threads(threads_)
    for (u64 row = 0; row < rows_.size(); ++row) {
      keys_[row] = rows_[row].key;
      if constexpr (kPayloadBytes<P> != 0) payloads_[row] = rows_[row].payload;
    }
  }

  [[nodiscard]] Result observe() const override { return observe_sorted(keys_, payloads_); }

 private:
  /// Takes bits of a key's distance from the minimum.
  [[nodiscard]] Radix<T> digit(u32 first_bit) const {
    const u32 end = std::min(first_bit + digit_bits_, bits_);
    const Bits<T> multiplier = Bits<T>{1} << (8 * sizeof(T) - end);
    return {multiplier, end - first_bit, false, -static_cast<Bits<T>>(min_) * multiplier};
  }

  T min_;
  u32 bits_;
  u32 digit_bits_;
  int threads_;
  CpuPartitioner<T, P> partitioner_;
  std::span<T> keys_;
  std::span<P> payloads_;
  std::span<Row> rows_;
  std::span<Row> spare_;
};

}  // namespace

std::unique_ptr<Workload> make_cpu_sort(const Job& job) { return make_for_row_type<CpuSort>(job); }

}  // namespace opsweep
