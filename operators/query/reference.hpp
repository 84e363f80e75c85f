#pragma once

#include "harness/measure/operator.hpp"
#include "operators/query/binding/bound_query.hpp"

namespace opsweep::query {

/// Its `output_rows` are the groups before any LIMIT. Throws Unsupported if a value overflows.
Reference reference_of(const Query& query);

}  // namespace opsweep::query
