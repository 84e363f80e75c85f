#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "harness/experiment/case.hpp"

namespace opsweep {

using Cases = std::vector<const Case*>;

/// Part `index` of `count`, from 0.
struct Shard {
  std::size_t index = 0;
  std::size_t count = 1;
};

/// Cases that belong on one GPU: they read the same data, or have none and differ only in their variants,
/// placements or tuning. The costliest group comes first, and each keeps the order of its cases.
std::vector<Cases> groups_of(std::span<const Case* const> cases);

/// The shard's whole groups, in the order of `cases`. Every machine works out the same split.
Cases share_of(std::span<const Case* const> cases, Shard shard);

/// Whether work on another GPU could change the case's time, through the link or the CPU.
bool needs_whole_machine(const Case& c);

}  // namespace opsweep
