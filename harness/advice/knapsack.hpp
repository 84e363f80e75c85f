#pragma once

#include <cstddef>
#include <vector>

#include "ptx/portable.hpp"

namespace opsweep::advice {

struct Option {
  u64 bytes;
  double ms;
};

/// The index of one option for each item, such that their bytes fit `capacity` and their time is the least.
/// Each item needs an option of no bytes. Choices within a 4,096th of the capacity of each other may be taken
/// for alike.
std::vector<std::size_t> cheapest_choice(const std::vector<std::vector<Option>>& items, u64 capacity);

}  // namespace opsweep::advice
