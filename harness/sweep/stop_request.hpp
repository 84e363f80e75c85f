#pragma once

#include <array>
#include <csignal>
#include <limits>
#include <stdexcept>

#include "harness/core/file.hpp"

namespace opsweep {

/// Ends a sweep that can be resumed.
class Stopped : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The time that the sweep was given is up.
class OutOfTime : public Stopped {
 public:
  OutOfTime() : Stopped("the time given with --max-time is up") {}
};

inline constexpr double never = std::numeric_limits<double>::infinity();
/// The clock of deadlines.
double now_in_seconds();

/// While one exists, Ctrl-C and SIGTERM do not end the process but end each wait in `await`.
class StopRequest {
 public:
  static constexpr std::array signals{SIGINT, SIGTERM};

  /// `deadline` does the same.
  explicit StopRequest(double deadline = never);
  ~StopRequest();
  StopRequest(const StopRequest&) = delete;
  StopRequest& operator=(const StopRequest&) = delete;

  /// Has the effect of a signal.
  void raise() const;

  /// Waits until `descriptor` can be read. False if `deadline` comes first. Throws Stopped.
  [[nodiscard]] bool await(int descriptor, double deadline) const;
  /// Throws Stopped if a stop is due.
  void check() const { static_cast<void>(await(-1, 0)); }

 private:
  double deadline_;
  Descriptor event_;
  std::array<struct sigaction, signals.size()> earlier_{};
};

}  // namespace opsweep
