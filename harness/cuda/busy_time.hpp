#pragma once

#include <deque>

#include "harness/cuda/stream.hpp"

namespace opsweep {

/// How long at least one of many intervals, on any streams, was open.
class BusyTime {
 public:
  /// Each `begin` is followed by its `end` before the next.
  void begin(const Stream& stream) { mark(stream); }
  void end(const Stream& stream) { mark(stream); }

  void clear() { marks_ = 0; }
  /// The work must have finished.
  [[nodiscard]] double ms() const;

 private:
  void mark(const Stream& stream);

  std::deque<Event> events_;
  std::size_t marks_ = 0;
};

}  // namespace opsweep
