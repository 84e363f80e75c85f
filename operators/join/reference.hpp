#pragma once

#include "harness/measure/operator.hpp"
#include "operators/join/kind.hpp"

namespace opsweep {

/// Joins two tables of key and payload. With `list_rows`, it also checksums every output row: its key, both
/// payloads with 0 for one that is absent, and which side is missing.
Reference reference_join(const Relation& build, const Relation& probe, JoinKind kind, bool list_rows);

u64 reference_join_bytes(u64 build_rows, bool list_rows);

/// Throws OutOfMemory if an output of `rows` rows has too little room.
void check_output_room(u64 rows, u64 room);

}  // namespace opsweep
