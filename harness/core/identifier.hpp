#pragma once

#include <algorithm>
#include <string_view>

namespace opsweep {

constexpr bool is_in_identifier(char letter) {
  constexpr std::string_view kAllowed = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  return kAllowed.find(letter) != std::string_view::npos;
}

/// Whether C would take it as a name.
constexpr bool is_identifier(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, is_in_identifier) &&
         (name.front() < '0' || name.front() > '9');
}

}  // namespace opsweep
