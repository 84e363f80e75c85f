#pragma once

#include <array>
#include <csignal>
#include <stdexcept>

#include "harness/results/file.hpp"

namespace opsweep {

/// Ends a sweep that the user or a scheduler asked to stop.
class Stopped : public std::runtime_error {
 public:
  Stopped() : std::runtime_error("interrupted") {}
};

/// While one exists, Ctrl-C and SIGTERM do not end the process but make a descriptor readable.
class StopRequest {
 public:
  static constexpr std::array signals{SIGINT, SIGTERM};

  StopRequest();
  ~StopRequest();
  StopRequest(const StopRequest&) = delete;
  StopRequest& operator=(const StopRequest&) = delete;

  [[nodiscard]] int descriptor() const { return event_.number(); }

 private:
  Descriptor event_;
  std::array<struct sigaction, signals.size()> earlier_{};
};

}  // namespace opsweep
