#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>

namespace opsweep {

/// What the code assumes of the host. It reads the rest from /proc and /sys under `root`, so a test can make
/// one up.
struct HostSystem {
  /// This machine, as the process could use it at the first call.
  static const HostSystem& here();

  std::filesystem::path root = "/";
  std::uint64_t page_bytes = 4096;
  std::set<int> cpus;   ///< Those that this process's threads run on.
  std::set<int> nodes;  ///< Those that it may take memory from. It is empty where the system hides them.

  /// Leaves out the nodes with no CPU, as which a GH200 shows its GPU's memory, unless there is no other.
  [[nodiscard]] std::set<int> nodes_with_cpus() const;

  /// What this process can still take without swapping, or passing a limit of its control group.
  [[nodiscard]] std::uint64_t available_bytes(std::optional<int> only_node = std::nullopt) const;
  /// The free part of the reserved pool of pages of that size, which `available_bytes` leaves out.
  [[nodiscard]] std::uint64_t free_reserved_bytes(std::uint64_t huge_page_bytes) const;
  [[nodiscard]] std::uint64_t transparent_huge_page_bytes() const;

  /// All the last-level caches of `cpus` together, since each die or socket has its own.
  [[nodiscard]] std::uint64_t cache_bytes() const;
};

/// That of this machine, which is read once.
std::uint64_t cpu_cache_bytes();

}  // namespace opsweep
