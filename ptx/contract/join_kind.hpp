#pragma once

#include "ptx/portable.hpp"

namespace opsweep {

enum class JoinKind : u8 { inner, semi, anti, left, full };

/// The side that an outer join's row lacks, as its last column has it.
enum class Missing : u8 { none, build, probe };

}  // namespace opsweep
