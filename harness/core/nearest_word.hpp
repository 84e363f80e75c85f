#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace opsweep {

/// The candidate that is the fewest typing slips away, ignoring letter case. Empty if none is close.
std::string nearest_word(std::string_view word, const std::vector<std::string>& candidates);

/// The end of a message about an unknown word: "did you mean `b`? Choose from a, b, c".
std::string suggest(std::string_view word, const std::vector<std::string>& words);

/// Lowers ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);

}  // namespace opsweep
