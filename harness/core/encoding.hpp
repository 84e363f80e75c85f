#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace opsweep {

/// How an input column is stored when the clock starts.
enum class Encoding : std::uint8_t { plain, packed };
inline constexpr std::array kEncodingNames{"plain", "packed"};

constexpr const char* name_of(Encoding encoding) { return kEncodingNames.at(static_cast<int>(encoding)); }

/// The name must be one of them.
constexpr Encoding encoding_named(std::string_view name) {
  return static_cast<Encoding>(std::ranges::find(kEncodingNames, name) - kEncodingNames.begin());
}

}  // namespace opsweep
