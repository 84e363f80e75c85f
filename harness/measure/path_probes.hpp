#pragma once

#include <chrono>
#include <optional>

#include "harness/memory/buffer.hpp"
#include "harness/results/outcome.hpp"
#include "harness/timing/cache_flush.hpp"

namespace opsweep {

/// Short measurements of the paths that a host's other users share: the link and host memory.
class PathProbes {
 public:
  struct Paths {
    bool link = false;
    bool host_memory = false;
  };

  /// Host memory is probed by flushing the CPU's cache.
  explicit PathProbes(CacheFlush& cache) : cache_(cache) {}

  /// Takes the link's buffers, before any case counts the memory that is free.
  void attach(const Stream& stream, const NumaPolicy& nearest);

  /// The rates of those paths now. The GPU must be idle.
  Ceilings read(Paths paths);

 private:
  using Clock = std::chrono::steady_clock;

  struct Reading {
    Ceilings rates;
    Clock::time_point stale_at;
  };
  struct Link {
    const Stream& stream;
    Allocation on_host;
    Allocation on_gpu;
    Event start{Event::Use::timing};
    Event end{Event::Use::timing};

    [[nodiscard]] double gb_per_s(const Allocation& target, const Allocation& source) const;
  };

  [[nodiscard]] double host_gb_per_s();

  CacheFlush& cache_;
  std::optional<Link> link_;
  Reading of_link_;
  Reading of_host_memory_;
};

/// Gives the outcome the better of the two readings for each path that it uses. If they differ, its samples
/// are marked as disturbed.
void set_against_probes(Outcome& outcome, const Ceilings& before, const Ceilings& after);

}  // namespace opsweep
