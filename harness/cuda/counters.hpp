#pragma once

#include <array>
#include <functional>

namespace opsweep {

/// The names of their columns, after `counter.`.
inline constexpr std::array kHardwareCounters{"dram_bytes", "link_bytes", "l2_hit_rate"};

/// What the GPU's hardware counters saw of some work.
struct CountedTraffic {
  double dram_bytes;  ///< Read and written in GPU memory.
  double link_bytes;  ///< Moved over the link, both ways.
  double l2_hit_rate;
};

/// Counts `work` on the current GPU through CUPTI, which is opened at the first call. `work` must wait for
/// the GPU to finish. It follows `prepare`, and both are repeated, since a GPU cannot read all the counters
/// at once. Throws Unsupported, with the remedy, if the counters cannot be read.
CountedTraffic count_traffic(const std::function<void()>& prepare, const std::function<void()>& work);

}  // namespace opsweep
