#include "harness/sweep/supervisor.hpp"

#include <fmt/format.h>
#include <poll.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "harness/sweep/case_message.hpp"
#include "harness/sweep/channel.hpp"
#include "harness/sweep/process.hpp"

namespace opsweep {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();
constexpr double seconds_to_exit = 60;

double now_in_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Waits until `channel` has a message or has closed. False if the deadline comes first.
bool await(const Channel& channel, const StopRequest& stop, double deadline) {
  while (true) {
    const double left = deadline - now_in_seconds();
    const int wait_ms = static_cast<int>(std::ceil(std::clamp(left, 0.0, 3600.0) * 1e3));
    pollfd watched[]{{stop.descriptor(), POLLIN, 0}, {channel.descriptor(), POLLIN, 0}};
    const int ready = poll(watched, std::size(watched), wait_ms);
    if (ready < 0 && errno == EINTR) continue;
    check_call(ready, "poll");
    if (watched[0].revents != 0) throw Stopped();
    if (watched[1].revents != 0) return true;
    if (left <= 0) return false;
  }
}

Process spawn_worker(std::vector<std::string> command, const Channel& its_end) {
  command.push_back(std::to_string(its_end.descriptor()));
  // Terminals and schedulers signal the whole process group. A worker that died of it would look like a
  // fault.
  return {std::move(command),
          {.shared_descriptor = its_end.descriptor(),
           .output_to_standard_error = true,
           .blocked_signals = {StopRequest::signals.begin(), StopRequest::signals.end()}}};
}

}  // namespace

struct Supervisor::Worker {
  Worker(const std::vector<std::string>& command, std::pair<Channel, Channel> ends)
      : channel(std::move(ends.first)), process(spawn_worker(command, ends.second)) {}

  Channel channel;
  Process process;
};

Supervisor::Supervisor(std::vector<std::string> worker_command, const StopRequest& stop,
                       WorkerCheck check_worker)
    : worker_command_(std::move(worker_command)), stop_(&stop), check_worker_(std::move(check_worker)) {
  start_worker();
}

Supervisor::~Supervisor() = default;

void Supervisor::start_worker() {
  auto worker = std::make_unique<Worker>(worker_command_, Channel::connected_pair());
  await(worker->channel, *stop_, never);
  const std::optional<Json> greeting = worker->channel.receive();
  if (!greeting) {
    throw std::runtime_error(
        fmt::format("the worker {} as it started", worker->process.kill().description()));
  }
  check_worker_(greeting->at("machine").get<std::string>());
  worker_ = std::move(worker);
}

Outcome Supervisor::run(const Case& c) {
  if (!worker_) start_worker();
  worker_->channel.send(case_message(c));
  Outcome outcome = await_outcome(c);
  if (outcome.status == Status::fault || outcome.status == Status::timeout) worker_.reset();
  return outcome;
}

Outcome Supervisor::await_outcome(const Case& c) {
  const double timeout = c.optional_real("timeout").value_or(never);
  double deadline = never;
  while (await(worker_->channel, *stop_, deadline)) {
    const std::optional<Json> message = worker_->channel.receive();
    if (!message)
      return {.status = Status::fault, .message = "the worker " + worker_->process.kill().description()};
    if (message->contains("outcome")) return message->at("outcome").get<Outcome>();
    deadline = now_in_seconds() + timeout;
  }
  return {.status = Status::timeout,
          .message = fmt::format("still running after its timeout of {} s", timeout)};
}

void Supervisor::finish() {
  if (!worker_) return;
  worker_->channel.finish_sending();
  await(worker_->channel, *stop_, now_in_seconds() + seconds_to_exit);
  worker_.reset();
}

}  // namespace opsweep
