#pragma once

#include "harness/experiment/case.hpp"
#include "harness/relation/column.hpp"
#include "operators/join/kind.hpp"

namespace opsweep {

/// In the order of JoinKind.
inline const std::vector<std::string> kJoinKindNames{"inner", "semi", "anti", "left", "full"};
JoinKind kind_of(const Case& c);

Recipe build_key_recipe(const Case& c);
Recipe probe_key_recipe(const Case& c);
std::vector<Column> build_side(const Case& c);
std::vector<Column> probe_side(const Case& c);

}  // namespace opsweep
