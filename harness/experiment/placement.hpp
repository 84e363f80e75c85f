#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace opsweep {

enum class MemoryKind : std::uint8_t { host, pinned, unified, device };

/// How the GPU gets at a buffer.
enum class Access : std::uint8_t {
  in_place,  ///< Whoever runs the variant reads it where it is.
  copy,      ///< The copy engine brings it to the device in chunks.
};

/// Where a buffer lives when the clock starts, and how the GPU gets at it.
struct Placement {
  std::string_view name;
  std::string_view short_name;
  MemoryKind memory;
  Access access;

  /// Whether an operator receives it in pieces. Only input roles can be placed so.
  [[nodiscard]] constexpr bool chunked() const { return access != Access::in_place; }
  constexpr bool operator==(const Placement& other) const { return name == other.name; }
};

namespace placements {
inline constexpr Placement device{"device", "", MemoryKind::device, Access::in_place};
inline constexpr Placement pinned_direct{"pinned+direct", "pinned", MemoryKind::pinned, Access::in_place};
inline constexpr Placement host_copy{"host+copy", "host", MemoryKind::host, Access::copy};
inline constexpr Placement unified_demand{"unified+demand", "unified", MemoryKind::unified, Access::in_place};

/// What an experiment can ask for.
inline constexpr std::array all{device, pinned_direct, host_copy, unified_demand};

/// What every role of a CPU variant gets.
inline constexpr Placement cpu{"host", "", MemoryKind::host, Access::in_place};
}  // namespace placements

}  // namespace opsweep
