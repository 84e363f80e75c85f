#pragma once

#include <memory>
#include <vector>

#include "harness/memory/copy.hpp"
#include "harness/memory/feed.hpp"

namespace opsweep {

/// One way of moving a piece of the input to the GPU. A piece has a span for each column, and pieces take
/// turns at a few slots.
class Mover {
 public:
  virtual ~Mover() = default;

  /// The CPU's share of the work, if there is any. It may redirect the sources.
  virtual void prepare(u64 /*slot*/, std::vector<Span>& /*piece*/) {}
  /// Whether `prepare` needs the slot's last piece to have arrived.
  [[nodiscard]] virtual bool holds_slots() const { return false; }
  /// Gives up what a slot holds, once its piece has arrived.
  virtual void release(u64 /*slot*/) {}

  virtual void queue(const Stream& stream, const Span& span);
};

std::unique_ptr<Mover> make_mover(Access access, const FeedShape& shape, const MemorySpec& staging);

}  // namespace opsweep
