// From a query's groups to its rows. All variants and the reference end here.
#pragma once

#include <span>
#include <vector>

#include "harness/measure/verification.hpp"
#include "operators/query/binding/bound_query.hpp"

namespace opsweep::query {

/// Each group's cells, one group after another. A query with no keys has no group if no row passed.
using Groups = std::vector<i128>;

/// Applies the query's LIMIT, if it has one.
void keep_first(const Query& query, Groups& groups);

/// The query must outlive it. Throws Unsupported if arithmetic on the aggregates overflows.
Result result_of(const Query& query, Groups groups);

}  // namespace opsweep::query
