#pragma once

#include <cstdint>
#include <optional>

namespace opsweep {

/// The bytes that a repetition's input and output put on each path.
struct Traffic {
  std::uint64_t device_read = 0;
  std::uint64_t device_written = 0;
  std::uint64_t to_gpu = 0;
  std::uint64_t from_gpu = 0;
  std::uint64_t host_read = 0;
  std::uint64_t host_written = 0;
  std::uint64_t read_by_either = 0;  ///< Host memory that the CPU and the GPU divide between them.
  /// A warm cache, reuse or skipped columns may keep some of it off its path.
  bool may_be_less = false;
};

/// The most that each path of a machine carries, in GB/s, where that is known.
struct Ceilings {
  std::optional<double> device_read;
  std::optional<double> device_write;
  std::optional<double> to_gpu;
  std::optional<double> from_gpu;
  std::optional<double> host_read;
  std::optional<double> host_write;

  bool operator==(const Ceilings&) const = default;

  /// These, and `others` for the paths that these leave out.
  [[nodiscard]] Ceilings or_else(const Ceilings& others) const;
};

/// The ceilings are measurements too, so only what is faster than this many times one has beaten it.
constexpr double kMaxPlausibleShare = 1.05;

/// The time of the busiest path. Empty if there is no traffic, or a path that it takes has no ceiling.
std::optional<double> floor_ms(const Traffic& traffic, const Ceilings& ceilings);

}  // namespace opsweep
