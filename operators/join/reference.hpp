#pragma once

#include "harness/measure/operator.hpp"

namespace opsweep {

/// Joins two tables of key and payload. With `list_rows`, it also checksums every output row.
Reference reference_join(const Relation& build, const Relation& probe, bool list_rows);

u64 reference_join_bytes(u64 build_rows, bool list_rows);

/// Throws OutOfMemory if an output of `rows` rows has too little room.
void check_output_room(u64 rows, u64 room);

}  // namespace opsweep
