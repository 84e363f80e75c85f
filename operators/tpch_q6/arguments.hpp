#pragma once

#include "ptx/aggregates.hpp"
#include "ptx/filter.hpp"
#include "ptx/launchable.hpp"
#include "ptx/tile.hpp"

namespace opsweep {

/// The order of the input's columns, which is the order they are tested in.
enum Q6Column : u8 { kShipDate, kDiscount, kQuantity, kPrice };

/// The query's conditions, in the units that the columns are stored in.
struct Q6Conditions {
  Between<i32> ship_date;
  Between<i32> discount;
  Between<i32> quantity;
};

constexpr u32 kQ6Block = 256;
constexpr u32 kQ6VectorsPerThread = 2;

struct Q6Arguments {
  LaunchableSpan<const i32> ship_dates;
  LaunchableSpan<const i32> discounts;
  LaunchableSpan<const i32> quantities;
  LaunchableSpan<const i32> prices;
  Q6Conditions conditions;
  LaunchablePtr<Totals> totals;  ///< The sum is of price times discount.
};

}  // namespace opsweep
