#pragma once

#include <string>
#include <vector>

namespace opsweep {

/// 32 hex digits, which also depend on where one part ends and the next starts.
std::string hash_of_parts(const std::vector<std::string>& parts);

}  // namespace opsweep
