#pragma once

#include "harness/measure/operator.hpp"

namespace opsweep {

/// Groups a table of keys and values by sorting.
Reference group_by_reference(const Relation& table);

/// The most host memory that takes.
u64 group_by_reference_bytes(u64 rows);

}  // namespace opsweep
