#include "harness/sweep/stop_request.hpp"

#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cmath>

namespace opsweep {
namespace {

// A handler, not a signalfd: that needs the signals blocked in every thread, those of libraries included.
std::atomic<int> event_to_raise{-1};

void raise_event(int /*signal*/) { eventfd_write(event_to_raise, 1); }

}  // namespace

double now_in_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

StopRequest::StopRequest(double deadline)
    : deadline_(deadline),
      event_(static_cast<int>(check_call(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "eventfd"))) {
  event_to_raise = event_.number();
  struct sigaction action{};
  action.sa_handler = raise_event;
  action.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &action, &earlier_[i]);
}

StopRequest::~StopRequest() {
  for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &earlier_[i], nullptr);
}

void StopRequest::raise() const { eventfd_write(event_.number(), 1); }

bool StopRequest::await(int descriptor, double deadline) const {
  while (true) {
    const double left = std::min(deadline, deadline_) - now_in_seconds();
    const int wait_ms = static_cast<int>(std::ceil(std::clamp(left, 0.0, 3600.0) * 1e3));
    pollfd watched[]{{event_.number(), POLLIN, 0}, {descriptor, POLLIN, 0}};
    const int ready = poll(watched, std::size(watched), wait_ms);
    if (ready < 0 && errno == EINTR) continue;
    check_call(ready, "poll");
    // A result that has arrived is not thrown away.
    if (watched[1].revents != 0 && (watched[1].revents & POLLHUP) == 0) return true;
    if (watched[0].revents != 0) throw Stopped("interrupted");
    if (watched[1].revents != 0) return true;
    if (now_in_seconds() >= deadline_) throw OutOfTime();
    if (left <= 0) return false;
  }
}

}  // namespace opsweep
