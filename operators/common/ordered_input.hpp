// The input of the operators that go by the order of keys: sort and top_k.
#pragma once

#include <vector>

#include "harness/measure/operator.hpp"

namespace opsweep {

std::vector<Parameter> ordered_input_parameters();
void resolve_ordered_input(Case& c);

/// The keys and, unless `payload_bytes` is 0, their payloads.
std::vector<Column> ordered_input_columns(const Case& c);

/// What `plan` assumes of the keys. Given ones are taken to span the whole range, in no order.
Statistics planned_key_statistics(const Case& c);

}  // namespace opsweep
