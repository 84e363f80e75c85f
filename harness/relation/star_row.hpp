// The Star Schema Benchmark's rows (O'Neil, O'Neil and Chen, revision 3), each from its number alone.
#pragma once

#include "harness/relation/random.hpp"

namespace opsweep {

/// The columns that are more than a uniform draw for each row. Text is a code into a sorted dictionary.
enum class StarColumn : u8 {
  order_key,
  line_number,
  customer_key,
  part_key,
  order_date,
  order_priority,
  quantity,
  extended_price,
  order_total_price,
  discount,
  revenue,
  supply_cost,
  tax,
  commit_date,
  customer_region,
  supplier_region,
};

class StarRow {
 public:
  /// The streams from which a plain recipe draws the nations that the regions belong to.
  static constexpr u32 kCustomerPlaces = 100;
  static constexpr u32 kSupplierPlaces = 101;
  static constexpr u32 kOrderDays = 2406;

  OPSWEEP_HOST_DEVICE StarRow(u64 seed, u64 row) : seed_(seed), row_(row) {}

  /// `keys` is the number of customers for `customer_key`, and otherwise of parts.
  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 value(StarColumn column, u64 keys) const {
    switch (column) {
      case StarColumn::order_key:
        return order_key(order().number);
      case StarColumn::line_number:
        return row_ - order().first_row + 1;
      case StarColumn::customer_key:
        return customer_key(keys);
      case StarColumn::part_key:
        return line(keys).part_key;
      case StarColumn::order_date:
        return date_key(order_day());
      case StarColumn::order_priority:
        return scale_to(order_bits().second << 32, 5);
      case StarColumn::quantity:
        return line(keys).quantity;
      case StarColumn::extended_price:
        return line(keys).extended_price();
      case StarColumn::order_total_price:
        return total_price(keys);
      case StarColumn::discount:
        return line(keys).discount;
      case StarColumn::revenue:
        return line(keys).revenue();
      case StarColumn::supply_cost:
        return 6 * line(keys).part_price() / 10;
      case StarColumn::tax:
        return line(keys).tax;
      case StarColumn::commit_date:
        return date_key(order_day() + line(keys).days_to_commit);
      case StarColumn::customer_region:
        return region(kCustomerPlaces);
      case StarColumn::supplier_region:
        return region(kSupplierPlaces);
    }
    return 0;
  }

  /// Orders take the first 8 of every 32 keys.
  OPSWEEP_HOST_DEVICE static u64 order_key(u64 number) { return number / 8 * 32 + number % 8 + 1; }

  /// As 19920101 for day 0. It holds up to 2099.
  OPSWEEP_HOST_DEVICE static u32 date_key(u32 day) {
    // In years that start in March, the leap day comes last, and every five months have 153 days.
    const u32 since_march_1988 = day + 1401;
    const u32 year = (4 * since_march_1988 + 3) / 1461;
    const u32 day_of_year = since_march_1988 - 1461 * year / 4;
    const u32 month = (5 * day_of_year + 2) / 153;
    const u32 day_of_month = day_of_year - (153 * month + 2) / 5 + 1;
    return (1988 + year + month / 10) * 10'000 + ((month + 2) % 12 + 1) * 100 + day_of_month;
  }

 private:
  static constexpr u32 kLines = 102;
  static constexpr u32 kOrders = 103;
  static constexpr u32 kOrderSizes = 104;

  struct Order {
    u64 number;
    u64 first_row;
    u32 lines;
  };

  struct Line {
    u64 part_key;
    u64 quantity;
    u64 discount;
    u64 tax;
    u64 days_to_commit;

    [[nodiscard]] OPSWEEP_HOST_DEVICE u64 part_price() const {
      return 90'000 + part_key / 10 % 20'001 + 100 * (part_key % 1000);
    }
    [[nodiscard]] OPSWEEP_HOST_DEVICE u64 extended_price() const { return part_price() * quantity; }
    [[nodiscard]] OPSWEEP_HOST_DEVICE u64 revenue() const {
      return extended_price() * (100 - discount) / 100;
    }
  };

  /// Every 28 rows are seven orders of 1 to 7 lines, shuffled, so that no row depends on earlier ones.
  [[nodiscard]] OPSWEEP_HOST_DEVICE Order order() const {
    const u64 block = row_ / 28;
    u64 bits = philox(seed_, kOrderSizes, block).first;
    u32 sizes_left = 0x7654321;
    Order order{7 * block, 28 * block, 0};
    for (u32 left = 7;; --left, ++order.number) {
      const u32 shift = 4 * static_cast<u32>(scale_to(bits, left));
      bits *= left;
      order.lines = sizes_left >> shift & 15;
      if (row_ < order.first_row + order.lines) return order;
      order.first_row += order.lines;
      sizes_left = (sizes_left & ((1U << shift) - 1)) | sizes_left >> (shift + 4) << shift;
    }
  }

  [[nodiscard]] OPSWEEP_HOST_DEVICE RandomBits order_bits() const {
    return philox(seed_, kOrders, order().number);
  }
  [[nodiscard]] OPSWEEP_HOST_DEVICE u32 order_day() const {
    return scale_to(order_bits().second, kOrderDays);
  }

  /// Every third customer has no order.
  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 customer_key(u64 customers) const {
    const u64 number = scale_to(order_bits().first, customers - customers / 3);
    return number + number / 2 + 1;
  }

  [[nodiscard]] OPSWEEP_HOST_DEVICE Line line(u64 parts) const {
    const RandomBits bits = philox(seed_, kLines, row_);
    const u64 choice = scale_to(bits.second, u64{50} * 11 * 9 * 61);
    return {1 + scale_to(bits.first, parts), 1 + choice % 50, choice / 50 % 11, choice / 550 % 9,
            30 + choice / 4950};
  }

  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 total_price(u64 parts) const {
    const Order whole = order();
    u64 total = 0;
    for (u32 i = 0; i < whole.lines; ++i) {
      const Line each = StarRow(seed_, whole.first_row + i).line(parts);
      total += each.revenue() * (100 + each.tax) / 100;
    }
    return total;
  }

  /// Nations and regions are both numbered in the order of their names.
  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 region(u32 stream) const {
    return "0111240332244240001334312"[scale_to(philox(seed_, stream, row_).first, 25)] - '0';
  }

  u64 seed_;
  u64 row_;
};

}  // namespace opsweep
