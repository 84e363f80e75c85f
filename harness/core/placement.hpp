#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace opsweep {

enum class MemoryKind : std::uint8_t {
  host,
  pinned,
  unified,
  device,
  hybrid,  ///< One address range: GPU memory, then pinned host memory.
};

/// How the GPU gets at a buffer.
enum class Access : std::uint8_t {
  in_place,  ///< Whoever runs the variant reads it where it is. Unified pages are faulted in from the host.
  mapped,    ///< In place; unified pages stay on the host.
  resident,  ///< In place; unified pages start on the GPU.
  // The rest move it in chunks.
  copy,
  staged,      ///< CPU threads copy each chunk to pinned memory first.
  registered,  ///< Each chunk is pinned for its copy.
  prefetch,    ///< Unified pages migrate ahead of the kernels.
};

enum class Pages : std::uint8_t { by_default, small, transparent_huge, huge_2m, huge_1g };
inline constexpr std::array kPagesNames{"default", "small", "transparent_huge", "huge_2m", "huge_1g"};

/// Where a buffer lives when the clock starts, and how the GPU gets at it.
struct Placement {
  std::string_view name;
  std::string_view short_name;
  MemoryKind memory;
  Access access;

  /// Whether all of it is in GPU memory when the clock starts.
  [[nodiscard]] constexpr bool starts_on_gpu() const {
    return memory == MemoryKind::device || access == Access::resident;
  }
  /// Whether an operator receives it in pieces. Only input roles can be placed so.
  [[nodiscard]] constexpr bool chunked() const { return access >= Access::copy; }
  constexpr bool operator==(const Placement& other) const { return name == other.name; }
};

namespace placements {
inline constexpr Placement device{"device", "", MemoryKind::device, Access::in_place};
inline constexpr Placement pinned_direct{"pinned+direct", "pinned", MemoryKind::pinned, Access::in_place};
inline constexpr Placement pinned_copy{"pinned+copy", "", MemoryKind::pinned, Access::copy};
inline constexpr Placement host_copy{"host+copy", "host", MemoryKind::host, Access::copy};
inline constexpr Placement host_staged{"host+staged", "", MemoryKind::host, Access::staged};
inline constexpr Placement host_register{"host+register", "", MemoryKind::host, Access::registered};
inline constexpr Placement host_direct{"host+direct", "", MemoryKind::host, Access::in_place};
inline constexpr Placement unified_demand{"unified+demand", "unified", MemoryKind::unified, Access::in_place};
inline constexpr Placement unified_prefetch{"unified+prefetch", "", MemoryKind::unified, Access::prefetch};
inline constexpr Placement unified_mapped{"unified+mapped", "", MemoryKind::unified, Access::mapped};
inline constexpr Placement unified_resident{"unified+resident", "", MemoryKind::unified, Access::resident};
inline constexpr Placement hybrid{"hybrid", "", MemoryKind::hybrid, Access::in_place};

/// What an experiment can ask for.
inline constexpr std::array all{device,           pinned_direct,  pinned_copy,      host_copy,
                                host_staged,      host_register,  host_direct,      unified_demand,
                                unified_prefetch, unified_mapped, unified_resident, hybrid};

/// What every role of a CPU variant gets.
inline constexpr Placement cpu{"host", "", MemoryKind::host, Access::in_place};
}  // namespace placements

}  // namespace opsweep
