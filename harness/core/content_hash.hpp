#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace opsweep {

/// A 128-bit hash as 32 hex digits.
std::string hash_text(std::uint64_t high, std::uint64_t low);

std::string hash_of_bytes(std::string_view bytes);
/// The hash also depends on where one part ends and the next starts.
std::string hash_of_parts(const std::vector<std::string>& parts);

}  // namespace opsweep
