#pragma once

#include <array>

#include "harness/experiment/case.hpp"
#include "harness/relation/column.hpp"

namespace opsweep {

/// The words of the setting `keys`, in the order of KeyLayout.
inline constexpr std::array kKeyLayoutNames{"sparse", "dense", "sorted", "strided"};

Recipe probe_key_recipe(const Case& c);
std::vector<Column> build_side(const Case& c);
std::vector<Column> probe_side(const Case& c);

}  // namespace opsweep
