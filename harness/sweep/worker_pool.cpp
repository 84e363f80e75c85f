#include "harness/sweep/worker_pool.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <random>
#include <ranges>
#include <shared_mutex>
#include <thread>

#include "harness/results/statistics.hpp"
#include "harness/sweep/case_label.hpp"
#include "harness/sweep/rounds.hpp"

namespace opsweep {
namespace {

/// Lets cases run side by side, or one alone.
class Turns {
 public:
  void take(bool alone, const std::function<void()>& work) {
    // Without a queue, cases that share the machine could keep one that needs all of it waiting for ever.
    std::unique_lock in_line(queue_);
    std::unique_lock whole(machine_, std::defer_lock);
    std::shared_lock part(machine_, std::defer_lock);
    alone ? whole.lock() : part.lock();
    in_line.unlock();
    work();
  }

 private:
  std::mutex queue_;
  std::shared_mutex machine_;
};

}  // namespace

WorkerPool::WorkerPool(const std::vector<std::string>& worker_command, const std::vector<std::string>& gpus,
                       const StopRequest& stop, const Supervisor::WorkerCheck& check_worker,
                       bool keeps_ceilings)
    : stop_(&stop) {
  const auto add_worker = [&](std::optional<std::string> gpu) {
    Member& member = members_.emplace_back(Calibration(keeps_ceilings));
    const auto check = [this, &member, check_worker](const Machine& machine) {
      const std::scoped_lock lock(mutex_);
      member.calibration.look_up(machine);
      check_worker(machine);
    };
    member.supervisor.emplace(worker_command, stop, check, WorkerOptions{.gpu = std::move(gpu)});
  };
  for (const std::string& gpu : gpus) add_worker(gpu);
  if (gpus.empty()) add_worker(std::nullopt);
}

std::vector<Machine> WorkerPool::machines() const {
  std::vector<Machine> machines;
  machines.reserve(members_.size());
  for (const Member& member : members_) machines.push_back(member.calibration.machine());
  return machines;
}

bool WorkerPool::is_calibration_due() const {
  return std::ranges::any_of(members_, &Calibration::is_due, &Member::calibration);
}

void WorkerPool::calibrate() {
  for (auto& [calibration, supervisor] : members_) {
    if (calibration.is_due()) calibration.measure(supervisor.value());
  }
}

void WorkerPool::run_batch(Member& member, const Cases& batch, const Observer& observer) {
  Supervisor& supervisor = member.supervisor.value();
  const Ceilings& ceilings = member.calibration.machine().ceilings_gb_per_s;
  const auto measure = [&](const Case& c) {
    {
      const std::scoped_lock lock(mutex_);
      observer.starting(c);
    }
    return supervisor.run(c, ceilings);
  };
  const auto finish = [&](const Case& c, Outcome outcome) {
    if (member.calibration.is_beaten_by(outcome)) member.calibration.raise(supervisor);
    outcome.floor_ms = floor_ms_of(outcome, ceilings);
    const std::scoped_lock lock(mutex_);
    observer.finished(c, {label_of(c), std::move(outcome), supervisor.origin()});
  };
  std::random_device entropy;
  run_in_rounds(batch, std::uniform_int_distribution<std::uint64_t>()(entropy),
                {.free_memory = [&] { supervisor.free_columns(); }, .measure = measure, .finished = finish});
}

void WorkerPool::run(const Cases& cases, bool may_overlap, const Observer& observer, Workers afterwards) {
  const bool is_team = members_.size() > 1;
  const std::vector<Cases> groups = is_team ? groups_of(cases) : std::vector<Cases>{cases};
  std::atomic<std::size_t> next_group = 0;
  Turns turns;
  const auto must_run_alone = [&](const Case* c) {
    return is_team && !may_overlap && needs_whole_machine(*c);
  };
  std::exception_ptr first_failure;

  const auto work = [&](Member& member) {
    try {
      for (std::size_t group = next_group++; group < groups.size(); group = next_group++) {
        for (const Cases& batch : batches_of(groups[group]))
          turns.take(std::ranges::any_of(batch, must_run_alone), [&] { run_batch(member, batch, observer); });
      }
      if (afterwards == Workers::stay) return;
      // A worker that exits frees its memory, which is work for the CPU too.
      turns.take(false, [&] { member.supervisor.value().finish(); });
    } catch (const std::exception&) {
      const std::scoped_lock lock(mutex_);
      if (!first_failure) first_failure = std::current_exception();
      stop_->raise();
    }
    member.supervisor.reset();
  };
  {
    std::vector<std::jthread> threads;
    threads.reserve(members_.size());
    for (Member& member : members_ | std::views::drop(1)) threads.emplace_back(work, std::ref(member));
    // A worker dies with the thread that started it, so one that may stay is this thread's.
    work(members_.front());
  }
  if (first_failure) std::rethrow_exception(first_failure);
}

}  // namespace opsweep
