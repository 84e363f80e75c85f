#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <span>

#include "harness/measure/workspace.hpp"

namespace opsweep {

/// Items that a kernel writes to pinned memory itself. The CPU watches them arrive, which is some
/// microseconds quicker than a Mailbox. The kernel must write each of their words once.
template <class T>
class WatchedItems {
  static_assert(sizeof(T) % sizeof(u32) == 0);

 public:
  WatchedItems(Workspace& workspace, u64 count) : items_(workspace.allocate_spill<T>(count)) {}

  /// Gives the place for the kernel that is queued next.
  [[nodiscard]] LaunchablePtr<T> expect() const {
    std::ranges::fill(words(), kAbsent);
    return items_.for_gpu.data();
  }

  /// A kernel may be late, or fail, or write a word that looks absent. Then this waits for the whole stream.
  [[nodiscard]] std::span<const T> wait(const Stream& stream) const {
    const auto give_up_at = std::chrono::steady_clock::now() + std::chrono::microseconds(500);
    const auto is_absent = [](u32& word) {
      return std::atomic_ref(word).load(std::memory_order_acquire) == kAbsent;
    };
    while (std::ranges::any_of(words(), is_absent)) {
      if (std::chrono::steady_clock::now() < give_up_at) continue;
      stream.synchronize();
      break;
    }
    return items_.for_cpu;
  }

 private:
  static constexpr u32 kAbsent = ~0U;

  [[nodiscard]] std::span<u32> words() const {
    return {reinterpret_cast<u32*>(items_.for_cpu.data()), items_.for_cpu.size_bytes() / sizeof(u32)};
  }

  Workspace::Spill<T> items_;
};

}  // namespace opsweep
