#pragma once

#include "operators/query/binding/bound_query.hpp"

namespace opsweep::query {

/// Gives the query its keys, aggregates, outputs and order. `scope` holds all its tables.
void bind_outputs(const Plan& plan, const Scope& scope, Query& query);

}  // namespace opsweep::query
