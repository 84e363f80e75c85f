#pragma once

#include "harness/experiment/case.hpp"
#include "harness/results/row.hpp"

namespace opsweep {

/// The columns that stand for a case in results and plans.
CaseLabel label_of(const Case& c);

}  // namespace opsweep
