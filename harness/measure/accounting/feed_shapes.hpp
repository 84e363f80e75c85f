#pragma once

#include "harness/measure/operator.hpp"
#include "harness/memory/feed.hpp"

namespace opsweep {

/// How the case's settings have an input arrive, with `device_budget` bytes of GPU memory for the case.
FeedShape feed_shape_for(const Case& c, const Relation& input, u64 device_budget, bool reads_packed);

}  // namespace opsweep
