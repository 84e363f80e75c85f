#pragma once

#include "ptx/tile.hpp"

namespace opsweep {

/// The first row of a range for which `is_before` does not hold. It must hold for no later one.
template <class IsBefore>
OPSWEEP_HOST_DEVICE u64 first_not_before(RowRange rows, IsBefore is_before) {
  while (rows.size() != 0) {
    const u64 middle = rows.begin + rows.size() / 2;
    rows = is_before(middle) ? RowRange{middle + 1, rows.end} : RowRange{rows.begin, middle};
  }
  return rows.begin;
}

}  // namespace opsweep
