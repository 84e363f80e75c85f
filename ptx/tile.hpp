#pragma once

#include "ptx/portable.hpp"

namespace opsweep {

struct RowRange {
  u64 begin = 0;
  u64 end = 0;

  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 size() const { return end - begin; }
};

/// The values in 16 bytes, which is the most that a thread loads at once.
template <class T>
constexpr u32 kRowsPerVector = 16 / sizeof(T);

}  // namespace opsweep
