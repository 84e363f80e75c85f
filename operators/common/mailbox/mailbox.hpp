#pragma once

#include <optional>
#include <span>

#include "operators/common/mailbox/kernel_copy.hpp"

namespace opsweep {

/// Brings a few items to the CPU, for a decision in the middle of a run. A kernel writes them to pinned
/// memory, as a copy takes longer to start and would wait behind large ones.
template <class T>
class Mailbox {
  static_assert(sizeof(T) % sizeof(u32) == 0);

 public:
  Mailbox(Workspace& workspace, u64 capacity)
      : items_(workspace.allocate_spill<T>(capacity)), copy_(workspace) {
    if (workspace.device() != nullptr) posted_.emplace(Event::Use::ordering);
  }

  /// Queues the delivery of `items`, to the places from `first` on.
  void post(const Stream& stream, LaunchableSpan<const T> items, u64 first = 0) const {
    copy_(stream, items_.for_gpu.subspan(first, items.size()).data(), items);
    posted_->record(stream);
  }

  /// Waits for the last `post`, and for no work that was queued after it.
  [[nodiscard]] std::span<T> wait() const {
    posted_->synchronize();
    return items_.for_cpu;
  }

  [[nodiscard]] std::span<T> read(const Stream& stream, LaunchableSpan<const T> items) const {
    post(stream, items);
    return wait();
  }

 private:
  Workspace::Spill<T> items_;
  KernelCopy copy_;
  std::optional<Event> posted_;  ///< Empty while the workspace only counts.
};

}  // namespace opsweep
