// The settings that shape generated keys.
#pragma once

#include <string>

#include "harness/experiment/case.hpp"
#include "harness/relation/recipe.hpp"

namespace opsweep {

Parameter keys_parameter();
Parameter stride_parameter();

/// A recipe with the case's width and seed, and its layout unless the keys are given.
Recipe key_recipe(const Case& c, Pattern pattern, u64 rows);

/// Checks the settings of generated keys, and blames `setting` unless the layout has `count` keys.
void resolve_keys(Case& c, const Recipe& recipe, u64 count, const std::string& setting);

}  // namespace opsweep
