#pragma once

#include <span>

#include "harness/measure/operator.hpp"
#include "operators/join/kind.hpp"

namespace opsweep {

/// One number for a row's payloads, which are the columns' values at `row`. It depends on their order, and is
/// 0 if there are none or all are 0.
i64 digest_of(std::span<const std::vector<i64>> payloads, std::size_t row);

/// Joins two tables of a key and any payloads. With `list_rows`, it also checksums every output row: its key,
/// each side's digest with 0 for one that is absent, and which side is missing.
Reference reference_join(const Relation& build, const Relation& probe, JoinKind kind, bool list_rows);

u64 reference_join_bytes(u64 build_rows, bool list_rows);

/// Throws OutOfMemory if an output of `rows` rows has too little room.
void check_output_room(u64 rows, u64 room);

}  // namespace opsweep
