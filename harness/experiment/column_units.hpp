// Settings that are written in a column's own units, as dates or decimals.
#pragma once

#include <string_view>

#include "harness/experiment/case.hpp"

namespace opsweep {

/// Whether it is a whole number with no decimal point, which stands for the integer that a column stores.
bool spells_stored_value(std::string_view text);

enum class Bound : bool { lower, upper };

/// For Description::resolve: turns the setting `name` into the stored integer that bounds the same rows of
/// `column`. It warns of a whole number beside a column that has a scale.
void resolve_bound(Case& c, std::string_view name, Bound bound, const ColumnSource& column);

}  // namespace opsweep
