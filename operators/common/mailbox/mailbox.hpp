#pragma once

#include <optional>
#include <span>

#include "harness/measure/workspace.hpp"
#include "operators/common/mailbox/arguments.hpp"

namespace opsweep {

/// Brings a few items to the CPU, for a decision in the middle of a run. A kernel writes them to pinned
/// memory, as a copy takes longer to start and would wait behind large ones.
template <class T>
class Mailbox {
  static_assert(sizeof(T) % sizeof(u32) == 0);

 public:
  Mailbox(Workspace& workspace, u64 capacity)
      : items_(workspace.allocate_spill<T>(capacity)),
        post_(workspace.kernel<PostArguments>("mailbox", "post")) {
    if (workspace.device() != nullptr) posted_.emplace(Event::Use::ordering);
  }

  /// Queues the delivery of `items`, to the places from `first` on.
  void post(const Stream& stream, LaunchableSpan<const T> items, u64 first = 0) const {
    constexpr u32 kBlock = 256;
    const auto words = items.template cast<const u32>();
    post_.launch(stream, {static_cast<u32>(words.size() / kBlock + 1), kBlock},
                 {words, items_.for_gpu.subspan(first, items.size()).template cast<u32>().data()});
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

  [[nodiscard]] LaunchableSpan<const T> for_gpu() const { return items_.for_gpu; }

 private:
  Workspace::Spill<T> items_;
  Kernel<PostArguments> post_;
  std::optional<Event> posted_;  ///< Empty while the workspace only counts.
};

}  // namespace opsweep
