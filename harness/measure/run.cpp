#include "harness/measure/run.hpp"

#include <fmt/core.h>
#include <omp.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <deque>
#include <exception>
#include <thread>
#include <utility>

namespace opsweep {
namespace {

// A shorter one would cost more in launches than the link takes to bring it.
constexpr u64 kMinGpuMorselRows = 128 * kPageRows;

class MorselQueue {
 public:
  explicit MorselQueue(u64 rows) : rows_(rows) {}

  /// It is empty once the queue is.
  RowRange draw(u64 rows) {
    const u64 first = std::min(rows_, next_.fetch_add(rows, std::memory_order_relaxed));
    return {first, std::min(first + rows, rows_)};
  }
  /// Morsels shrink toward the end, so that all finish together. This is one of `parts` of what is left.
  RowRange draw_share(u64 parts, u64 min_rows, u64 max_rows) {
    return draw(std::min(std::max(round_up(left() / parts, kPageRows), min_rows), max_rows));
  }
  [[nodiscard]] u64 left() const { return rows_ - std::min(rows_, next_.load(std::memory_order_relaxed)); }

  void count_as_done(u64 rows) { done_ += rows; }
  [[nodiscard]] bool is_done() const { return done_ == rows_; }
  [[nodiscard]] double share_done() const {
    return is_done() ? 1 : static_cast<double>(done_) / static_cast<double>(rows_);
  }

 private:
  u64 rows_;
  std::atomic<u64> next_ = 0;
  std::atomic<u64> done_ = 0;
};

/// What CPU threads do before they can take morsels of an input.
class Preparations {
 public:
  explicit Preparations(const std::vector<Run::CpuStep>& steps) : steps_(steps) {
    for (const Run::CpuStep& step : steps) queues_.emplace_back(step.rows);
  }

  /// Until then they would only take memory bandwidth from what the GPU does first.
  void start() { has_started_ = true; }

  /// Says whether they were completed. Work that will be too late is given up early, as it takes memory
  /// bandwidth from the link.
  bool take_part(const MorselQueue& input) {
    constexpr double kMaxLag = 1.0 / 16;
    while (!steps_.empty() && !has_started_ && input.left() != 0) std::this_thread::yield();
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      while (!queues_[i].is_done()) {
        if (input.left() == 0 || input.share_done() > queues_.back().share_done() + kMaxLag)
          is_given_up_ = true;
        if (is_given_up_) return false;
        const RowRange morsel = queues_[i].draw(kPageRows);
        if (morsel.size() == 0) std::this_thread::yield();
        steps_[i].take(morsel);
        queues_[i].count_as_done(morsel.size());
      }
    }
    return true;
  }

 private:
  const std::vector<Run::CpuStep>& steps_;
  std::deque<MorselQueue> queues_;
  std::atomic<bool> has_started_ = false;
  std::atomic<bool> is_given_up_ = false;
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

void Run::fetch(const std::string& spill, std::span<const RowRange> ranges, const Feed::Consume& consume) {
  const PlacedInput& input = inputs_.at(spill);
  std::vector<RowRange> chunk;
  u64 room = input.shape.transfer_rows;
  for (RowRange left : ranges) {
    while (left.size() != 0) {
      chunk.push_back({left.begin, left.begin + std::min(left.size(), room)});
      left.begin = chunk.back().end;
      room -= chunk.back().size();
      if (room != 0) break;
      input.feed->gather(*stream_, std::exchange(chunk, {}), consume);
      room = input.shape.transfer_rows;
    }
  }
  if (!chunk.empty()) input.feed->gather(*stream_, chunk, consume);
}

void Run::share_input(const std::string& role, int threads, const Feed::Consume& on_gpu,
                      const std::function<void(RowRange)>& on_cpu, const std::vector<CpuStep>& preparations) {
  // Enough to keep the link busy, and no more: what the GPU has drawn, the CPU cannot take over.
  constexpr u64 kGpuMorselsInFlight = 3;
  while (morsels_done_.size() <= kGpuMorselsInFlight) morsels_done_.emplace_back(Event::Use::ordering);
  const Event& earlier_work_done = morsels_done_.back();
  earlier_work_done.record(*stream_);
  const PlacedInput& input = inputs_.at(role);
  MorselQueue queue(input.shape.rows);
  Preparations cpu(preparations);
  std::atomic<bool> cpu_is_ready = preparations.empty();
  u64 gpu_rows = 0;

  const auto drive_gpu = [&] {
    std::array<u64, kGpuMorselsInFlight> in_flight{};
    for (u64 slot = 0;; slot = (slot + 1) % kGpuMorselsInFlight) {
      morsels_done_[slot].synchronize();
      queue.count_as_done(in_flight[slot]);
      const RowRange morsel =
          queue.draw_share(cpu_is_ready ? 16 : 1, kMinGpuMorselRows, input.shape.transfer_rows);
      if (morsel.size() == 0) break;
      input.feed->bring(*stream_, morsel.begin, morsel.size(), on_gpu);
      morsels_done_[slot].record(*stream_);
      gpu_rows += in_flight[slot] = morsel.size();
      if (slot + 1 != kGpuMorselsInFlight) continue;
      earlier_work_done.synchronize();
      cpu.start();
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
      cpu.start();
    }
  } else if (cpu.take_part(queue)) {
    cpu_is_ready = true;
    const auto draw = [&] { return queue.draw_share(u64{16} * threads, kPageRows, 16 * kPageRows); };
    for (RowRange morsel = draw(); morsel.size() != 0; morsel = draw()) on_cpu(morsel);
  }
  if (failure) std::rethrow_exception(failure);
  details["gpu_share"] =
      fmt::format("{:.3f}", static_cast<double>(gpu_rows) / std::max<u64>(input.shape.rows, 1));
}

}  // namespace opsweep
