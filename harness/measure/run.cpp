#include "harness/measure/run.hpp"

#include <fmt/core.h>
#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>

namespace opsweep {
namespace {

class MorselQueue {
 public:
  explicit MorselQueue(u64 rows) : rows_(rows) {}

  struct Morsel {
    u64 first_row;
    u64 rows;  ///< 0 once the queue is empty.
  };

  Morsel draw(u64 rows) {
    const u64 first = std::min(rows_, next_.fetch_add(rows, std::memory_order_relaxed));
    return {first, std::min(rows, rows_ - first)};
  }
  [[nodiscard]] u64 left() const { return rows_ - std::min(rows_, next_.load(std::memory_order_relaxed)); }

 private:
  u64 rows_;
  std::atomic<u64> next_ = 0;
};

}  // namespace

Chunk Run::whole_input(const std::string& role) {
  Chunk whole;
  for_each_chunk(role, [&](const Chunk& chunk) {
    if (chunk.first_row != 0) throw std::logic_error("the input was not asked for whole: " + role);
    whole = chunk;
  });
  return whole;
}

void Run::share_input(const std::string& role, int threads, const Feed::Consume& on_gpu,
                      const std::function<void(u64, u64)>& on_cpu) {
  constexpr u64 kCpuMorselRows = 16 * kPageRows;
  // Enough to keep the link busy, and no more: what the GPU has drawn, the CPU cannot take over.
  constexpr u64 kGpuMorselsInFlight = 3;
  while (morsels_done_.size() < kGpuMorselsInFlight) morsels_done_.emplace_back(Event::Use::ordering);
  const PlacedInput& input = inputs_.at(role);
  MorselQueue queue(input.shape.rows);
  u64 gpu_rows = 0;

  const auto drive_gpu = [&] {
    for (u64 i = 0;; ++i) {
      const Event& done = morsels_done_[i % kGpuMorselsInFlight];
      done.synchronize();
      // Morsels shrink toward the end, so that both sides finish together.
      const u64 tapered = std::max(kCpuMorselRows, round_up(queue.left() / 16, kPageRows));
      const auto [first_row, rows] = queue.draw(std::min(tapered, input.shape.transfer_rows));
      if (rows == 0) break;
      input.feed->bring(*stream_, first_row, rows, on_gpu);
      done.record(*stream_);
      gpu_rows += rows;
    }
    input.feed->finish();
  };

  std::exception_ptr failure;
#pragma omp parallel num_threads(threads)
  if (omp_get_thread_num() == 0) {
    try {
      drive_gpu();
    } catch (...) {
      failure = std::current_exception();
    }
  } else {
    for (auto morsel = queue.draw(kCpuMorselRows); morsel.rows != 0; morsel = queue.draw(kCpuMorselRows)) {
      on_cpu(morsel.first_row, morsel.rows);
    }
  }
  if (failure) std::rethrow_exception(failure);
  details["gpu_share"] =
      fmt::format("{:.3f}", static_cast<double>(gpu_rows) / std::max<u64>(input.shape.rows, 1));
}

}  // namespace opsweep
