#include "harness/sweep/supervisor.hpp"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "harness/core/process.hpp"
#include "harness/sweep/case_message.hpp"
#include "harness/sweep/channel.hpp"

namespace opsweep {
namespace {

constexpr double seconds_to_exit = 60;

Process spawn_worker(std::vector<std::string> command, const std::optional<std::string>& gpu,
                     const Channel& its_end) {
  command.push_back(std::to_string(its_end.descriptor()));
  // Terminals and schedulers signal the whole process group. A worker that died of it would look like a
  // fault.
  return {std::move(command),
          {.shared_descriptor = its_end.descriptor(),
           .output = STDERR_FILENO,
           .blocked_signals = {StopRequest::signals.begin(), StopRequest::signals.end()},
           .variable = gpu ? std::optional("CUDA_VISIBLE_DEVICES=" + *gpu) : std::nullopt}};
}

Origin origin_of(const Machine& machine) {
  const Machine::Gpu gpu = machine.gpu.value_or(Machine::Gpu{});
  return {machine.host, gpu.name, gpu.uuid};
}

Outcome death_of_worker(const Ending& ending) {
  const bool was_killed = WIFSIGNALED(ending.wait_status) && WTERMSIG(ending.wait_status) == SIGKILL;
  return {.status = Status::fault,
          .message =
              fmt::format("the worker {}{}", ending.description(),
                          was_killed ? ", as happens when the machine or the job runs out of memory" : "")};
}

}  // namespace

struct Supervisor::Worker {
  Worker(const std::vector<std::string>& command, const std::optional<std::string>& gpu,
         std::pair<Channel, Channel> ends)
      : channel(std::move(ends.first)), process(spawn_worker(command, gpu, ends.second)) {}

  Channel channel;
  Process process;
};

Supervisor::Supervisor(std::vector<std::string> worker_command, const StopRequest& stop,
                       WorkerCheck check_worker, WorkerOptions options)
    : worker_command_(std::move(worker_command)),
      stop_(&stop),
      check_worker_(std::move(check_worker)),
      options_(std::move(options)) {
  start_worker();
}

Supervisor::~Supervisor() = default;

void Supervisor::start_worker() {
  auto worker = std::make_unique<Worker>(worker_command_, options_.gpu, Channel::connected_pair());
  if (!stop_->await(worker->channel.descriptor(), now_in_seconds() + options_.seconds_to_start)) {
    throw std::runtime_error(fmt::format("the GPU does not answer: a worker could not open it in {} s",
                                         options_.seconds_to_start));
  }
  const std::optional<Json> greeting = worker->channel.receive();
  if (!greeting) {
    throw std::runtime_error(
        fmt::format("the worker {} as it started", worker->process.kill().description()));
  }
  const auto machine = greeting->at("machine").get<Machine>();
  if (!origin_.gpu.empty() && !machine.gpu)
    throw std::runtime_error("the GPU does not answer any more: " + machine.no_gpu.value_or(""));
  check_worker_(machine);
  origin_ = origin_of(machine);
  visible_gpus_ = greeting->at("gpus").get<int>();
  worker_ = std::move(worker);
}

Outcome Supervisor::run(const Case& c, const Ceilings& ceilings) {
  stop_->check();
  if (!worker_) start_worker();
  Json message = case_message(c);
  message["ceilings"] = ceilings;
  worker_->channel.send(message);
  Outcome outcome = await_outcome(c);
  if (outcome.status == Status::fault || outcome.status == Status::timeout) worker_.reset();
  return outcome;
}

void Supervisor::free_columns() {
  if (worker_) worker_->channel.send({{"free_columns", true}});
}

Outcome Supervisor::await_outcome(const Case& c) {
  const double timeout = c.optional_real("timeout").value_or(never);
  double deadline = now_in_seconds() + options_.seconds_to_prepare + timeout;
  bool has_data = false;
  while (stop_->await(worker_->channel.descriptor(), deadline)) {
    const std::optional<Json> message = worker_->channel.receive();
    if (!message) return death_of_worker(worker_->process.kill());
    if (message->contains("outcome")) {
      auto outcome = message->at("outcome").get<Outcome>();
      message->at("answer_table").get_to(outcome.answer_table);
      message->at("probed").get_to(outcome.probed);
      return outcome;
    }
    has_data = true;
    deadline = now_in_seconds() + timeout;
  }
  return {.status = Status::timeout,
          .message = has_data ? fmt::format("still running after its timeout of {} s", timeout)
                              : fmt::format("still making its data and reference after {} s",
                                            options_.seconds_to_prepare + timeout)};
}

void Supervisor::finish() {
  if (!worker_) return;
  worker_->channel.finish_sending();
  static_cast<void>(stop_->await(worker_->channel.descriptor(), now_in_seconds() + seconds_to_exit));
  worker_.reset();
}

}  // namespace opsweep
