#pragma once

#include "harness/experiment/case.hpp"
#include "harness/relation/column.hpp"

namespace opsweep {

Recipe build_key_recipe(const Case& c);
Recipe probe_key_recipe(const Case& c);
std::vector<Column> build_side(const Case& c);
std::vector<Column> probe_side(const Case& c);

}  // namespace opsweep
