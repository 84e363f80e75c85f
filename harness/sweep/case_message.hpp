#pragma once

#include <span>

#include "harness/experiment/case.hpp"
#include "harness/results/row.hpp"

namespace opsweep {

/// A case as it travels to a worker. Workers never read the experiment file, so it can be edited during a
/// run.
Json case_message(const Case& c);

/// Throws if the message does not give back the case that it was made from.
Case case_from_message(const Json& message, std::span<const Description* const> operators);

}  // namespace opsweep
