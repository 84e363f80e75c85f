#include "harness/sweep/stop_request.hpp"

#include <sys/eventfd.h>

#include <atomic>

namespace opsweep {
namespace {

// A handler, not a signalfd: that needs the signals blocked in every thread, those of libraries included.
std::atomic<int> event_to_raise{-1};

void raise_event(int /*signal*/) { eventfd_write(event_to_raise, 1); }

}  // namespace

StopRequest::StopRequest()
    : event_(static_cast<int>(check_call(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "eventfd"))) {
  event_to_raise = descriptor();
  struct sigaction action{};
  action.sa_handler = raise_event;
  action.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &action, &earlier_[i]);
}

StopRequest::~StopRequest() {
  for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &earlier_[i], nullptr);
}

}  // namespace opsweep
