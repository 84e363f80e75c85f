// A setting's value on its way to a worker.
#pragma once

#include "harness/experiment/description.hpp"
#include "harness/results/row.hpp"

namespace opsweep {

Json encoded(const Value& value);
Value decoded(const Json& json, ValueKind kind);

}  // namespace opsweep
