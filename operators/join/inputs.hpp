#pragma once

#include <array>

#include "harness/data/column.hpp"
#include "harness/experiment/case.hpp"

namespace opsweep {

/// The words of the setting `keys`, in the order of KeyLayout.
inline constexpr std::array kKeyLayoutNames{"sparse", "dense", "sorted", "strided"};

Recipe probe_key_recipe(const Case& c);
Table build_side(const Case& c);
Table probe_side(const Case& c);

}  // namespace opsweep
