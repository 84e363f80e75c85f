#pragma once

#include <span>

#include "harness/experiment/case.hpp"
#include "harness/results/manifest.hpp"

namespace opsweep {

/// Tells the manifest what the variants, roles and settings of these cases are, so that whatever reads the
/// results needs no list of names.
void record_operators(std::span<const Case> cases, Manifest& manifest);

}  // namespace opsweep
