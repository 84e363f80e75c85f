#pragma once

#include "harness/experiment/case.hpp"
#include "harness/results/row.hpp"

namespace opsweep {

/// An edited module keeps its name, so this column stands beside `module`.
inline constexpr const char* kModuleHashColumn = "module_hash";

/// The columns that stand for a case in results and plans.
CaseLabel label_of(const Case& c);

}  // namespace opsweep
