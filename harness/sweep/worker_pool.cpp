#include "harness/sweep/worker_pool.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <ranges>
#include <shared_mutex>
#include <thread>

#include "harness/sweep/case_label.hpp"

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
                       const StopRequest& stop, const Supervisor::WorkerCheck& check_worker)
    : stop_(&stop) {
  const auto add_worker = [&](std::optional<std::string> gpu) {
    Member& member = members_.emplace_back();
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

void WorkerPool::calibrate(bool keep) {
  for (auto& [calibration, supervisor] : members_) {
    if (!calibration.is_due()) continue;
    calibration.measure(supervisor.value());
    if (keep) calibration.keep();
  }
}

void WorkerPool::run_case(Member& member, const Case& c, const Observer& observer) {
  {
    const std::scoped_lock lock(mutex_);
    observer.starting(c);
  }
  Supervisor& supervisor = member.supervisor.value();
  Outcome outcome = supervisor.run(c);
  outcome.floor_ms = floor_ms(outcome.traffic, member.calibration.machine().ceilings_gb_per_s);
  const std::scoped_lock lock(mutex_);
  observer.finished(c, {label_of(c), std::move(outcome), supervisor.origin()});
}

void WorkerPool::run(const Cases& cases, bool may_overlap, const Observer& observer, Workers afterwards) {
  const bool is_team = members_.size() > 1;
  const std::vector<Cases> groups = is_team ? groups_of(cases) : std::vector<Cases>{cases};
  std::atomic<std::size_t> next_group = 0;
  Turns turns;
  std::exception_ptr first_failure;

  const auto work = [&](Member& member) {
    try {
      for (std::size_t group = next_group++; group < groups.size(); group = next_group++) {
        for (const Case* c : groups[group])
          turns.take(is_team && !may_overlap && needs_whole_machine(*c),
                     [&] { run_case(member, *c, observer); });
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
