// The variant cpu.
#include <omp.h>

#include <algorithm>
#include <cstring>

#include "operators/common/cpu_chain.hpp"
#include "operators/common/cpu_clones.hpp"
#include "operators/scan/scan_result.hpp"

namespace opsweep {
namespace {

constexpr u64 kBlockRows = 1 << 14;

template <class T>
std::span<const T> block_at(std::span<const T> column, u64 first) {
  return column.subspan(first, std::min(kBlockRows, column.size() - first));
}

template <class T>
OPSWEEP_X86_CLONES("avx512f", "avx2")
Totals sum_block(std::span<const T> values, Between<T> range) {
  Totals totals;
  for (const T value : values) {
    const u64 match = range(value);
    totals += {match, static_cast<u64>(value) & -match};
  }
  return totals;
}

/// Compares into bytes, which vectorises, and then gathers eight of them with a multiplication.
template <class T>
OPSWEEP_X86_CLONES("avx2")
void mark_block(std::span<const T> values, Between<T> range, u32* words) {
  constexpr u64 kGatherInTopByte = 0x0102040810204080;
  u8 flags[kBlockRows];
  const u64 padded = round_up<u64>(values.size(), 32);
  for (u64 i = 0; i < values.size(); ++i) flags[i] = range(values[i]);
  std::fill(flags + values.size(), flags + padded, 0);
  for (u64 i = 0; i < padded / 8; ++i) {
    u64 eight = 0;
    std::memcpy(&eight, flags + 8 * i, sizeof eight);
    reinterpret_cast<u8*>(words)[i] = eight * kGatherInTopByte >> 56;
  }
}

template <class T>
class CpuSum final : public Workload {
 public:
  explicit CpuSum(const ScanJob& job)
      : range_(job.range<T>()),
        threads_(job.workspace.threads()),
        totals_(job.workspace.allocate_on_host<Totals>(Role::output, 1)) {}

  void run(Run& run) override {
    run.phase("scan");
    const std::span<const T> column = run.host_column<T>("input", 0);
    u64 matches = 0;
    u64 sum = 0;
#pragma omp parallel for num_threads(threads_) schedule(static) reduction(+ : matches, sum)
    for (u64 first = 0; first < column.size(); first += kBlockRows) {
      const Totals block = sum_block(block_at(column, first), range_);
      matches += block.matches;
      sum += block.sum;
    }
    totals_.front() = {matches, sum};
  }

  [[nodiscard]] Result observe() const override { return {answers_of(totals_.front())}; }

 private:
  Between<T> range_;
  int threads_;
  std::span<Totals> totals_;
};

template <class T>
class CpuBitmap final : public Workload {
 public:
  explicit CpuBitmap(const ScanJob& job)
      : range_(job.range<T>()),
        threads_(job.workspace.threads()),
        column_(job.column()),
        words_(job.workspace.allocate_on_host<u32>(Role::output, job.bitmap_words())) {}

  void run(Run& run) override {
    run.phase("scan");
    const std::span<const T> column = run.host_column<T>("input", 0);
#pragma omp parallel for num_threads(threads_) schedule(static)
    for (u64 first = 0; first < column.size(); first += kBlockRows) {
      mark_block(block_at(column, first), range_, &words_[first / 32]);
    }
  }

  [[nodiscard]] Result observe() const override { return observe_bitmap(words_, column_); }

 private:
  Between<T> range_;
  int threads_;
  Column column_;
  std::span<u32> words_;
};

/// A thread packs a block's matches without branches, and copies them out once it knows where.
template <class T, class Selected>
class CpuSelection final : public Workload {
  using Item = typename Selected::Item;

 public:
  explicit CpuSelection(const ScanJob& job)
      : range_(job.range<T>()),
        threads_(job.workspace.threads()),
        reader_(job),
        packed_(job.workspace.allocate_on_host<Item>(Role::scratch, threads_ * kBlockRows)),
        output_(job.workspace.allocate_on_host<Item>(Role::output, job.output_rows)) {}

  void run(Run& run) override {
    run.phase("scan");
    const T* column = run.host_column<T>("input", 0).data();
    const auto my_packed = [&] { return &packed_[omp_get_thread_num() * kBlockRows]; };
    std::vector<u64> packed_rows(threads_);
    matches_ = chain_blocks(
        run.host_column<T>("input", 0).size(), kBlockRows, threads_,
        [&](u64 first, u64 rows) {
          return packed_rows[omp_get_thread_num()] = pack(column, first, rows, range_, my_packed());
        },
        [&](u64 /*first*/, u64 /*rows*/, u64 before) {
          std::copy_n(my_packed(), packed_rows[omp_get_thread_num()], output_.data() + before);
        });
  }

  [[nodiscard]] Result observe() const override { return reader_.observe<Selected>(output_, matches_); }

 private:
  static u64 pack(const T* column, u64 first, u64 rows, Between<T> range, Item* packed) {
    u64 matches = 0;
    for (u64 row = first; row < first + rows; ++row) {
      const T value = column[row];
      packed[matches] = std::is_same_v<Selected, SelectedRowIds> ? row : value;
      matches += range(value);
    }
    return matches;
  }

  Between<T> range_;
  int threads_;
  SelectionReader reader_;
  std::span<Item> packed_;
  std::span<Item> output_;
  u64 matches_ = 0;
};

}  // namespace

template <class T>
Totals cpu_totals(std::span<const T> values, Between<T> range) {
  return sum_block(values, range);
}

template Totals cpu_totals(std::span<const i8>, Between<i8>);
template Totals cpu_totals(std::span<const i16>, Between<i16>);
template Totals cpu_totals(std::span<const i32>, Between<i32>);
template Totals cpu_totals(std::span<const i64>, Between<i64>);

std::unique_ptr<Workload> make_cpu_scan(const Job& any_job) {
  const ScanJob job{any_job};
  return job.with_value_type([&]<class T>(T) -> std::unique_ptr<Workload> {
    if (job.output() == "sum") return std::make_unique<CpuSum<T>>(job);
    if (job.output() == "bitmap") return std::make_unique<CpuBitmap<T>>(job);
    if (job.output() == "row_ids") return std::make_unique<CpuSelection<T, SelectedRowIds>>(job);
    return std::make_unique<CpuSelection<T, SelectedValues<T>>>(job);
  });
}

}  // namespace opsweep
