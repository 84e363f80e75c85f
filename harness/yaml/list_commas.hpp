#pragma once

#include "harness/yaml/field.hpp"

namespace opsweep::reader {

/// YAML reads `[1,000]` and `[0,5]` as two numbers each. Refuses a list of numbers in which a comma may
/// have been meant as a thousands separator or, if `of_reals`, as a decimal comma.
void refuse_ambiguous_commas(const Field& list, bool of_reals);

}  // namespace opsweep::reader
