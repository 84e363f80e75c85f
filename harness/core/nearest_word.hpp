#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace opsweep {

/// The candidate that is the fewest typing slips away, ignoring letter case. Empty if there are no
/// candidates.
std::string nearest_word(std::string_view word, const std::vector<std::string>& candidates);

/// Lowers ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);

}  // namespace opsweep
