// What each operator gives a module. An output has room for exactly the right result, is null if the case
// does not ask for it, and starts as garbage. Totals and counts start at zero, and sums wrap.
#pragma once

#include "ptx/aggregates.hpp"
#include "ptx/contract/input.hpp"
#include "ptx/contract/join_kind.hpp"
#include "ptx/filter.hpp"

namespace opsweep::v2 {

struct Scan {
  Input<1> input;
  i64 low;  ///< A row matches if low <= value <= high. Both fit Int.
  i64 high;
  Totals* totals;   ///< The matches are not read for `output: bitmap`, and the sum only for `output: sum`.
  u32* out_bitmap;  ///< Row r is bit r % 32 of word r / 32. The last word's spare bits must be zero.
  Int* out_values;
  u64* out_row_ids;
  bool is_ordered;  ///< Whether matches must be written in the order of their rows.
};

struct Join {
  Input<9> build;  ///< The key, and then the payloads that the output needs.
  Input<9> probe;
  /// The matches are the output's rows. Only `output: sum` reads the sum, which is of the products of each
  /// side's first payload, or 0 where a side has none. For a semi or anti join it is of the probe payloads.
  Totals* totals;
  Int* out_keys;  ///< For `output: rows`, in any order.
  Payload* out_build[8];
  Payload* out_probe[8];
  /// For an outer join's rows. It starts as `none`. The payloads of a missing side must be written as 0.
  Missing* out_missing;
  JoinKind kind;
};

struct GroupBy {
  Input<2> input;  ///< The key and the value.
  u64* groups;
  Int* out_keys;  ///< A row a group, in any order.
  u64* out_sums;
};

struct PrefixSum {
  Input<1> input;
  Int* out_sums;  ///< For each row, the sum of the rows before it.
};

struct Partition {
  Input<2> input;  ///< The key and the payload.
  u64 fanout;
  u64 multiplier;
  u64 shift;
  u64* out_offsets;  ///< Where each partition starts among the rows, and then the number of rows.
  Int* out_rows;     ///< A key and then its payload for each row, in any order within a partition.

  template <class Key>
  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 partition_of(Key key) const {
    const u64 product = key * multiplier;
    return (sizeof(Key) == 4 ? static_cast<u32>(product) : product) >> shift;
  }
};

struct Sort {
  Input<2> input;  ///< The key, and the payload if there is one.
  Int* out_keys;   ///< They ascend. Equal keys may come in any order.
  Payload* out_payloads;
};

struct TopK {
  Input<1> input;
  u64 k;          ///< It is at most the number of rows.
  Int* out_keys;  ///< The k greatest, in any order.
  u64* out_row_ids;
};

struct TpchQ6 {
  Input<4> input;  ///< The ship date, the discount, the quantity and the price, all of 4 bytes.
  Between<i32> ship_date;
  Between<i32> discount;
  Between<i32> quantity;
  Totals* totals;  ///< The sum is of price times discount.
};

struct Query {
  /// The large table, and then the others by the alphabet. Each has the columns that the query reads, by the
  /// alphabet too, as they are stored.
  Input<12> tables[8];
  u64* groups;  ///< With a limit, only the groups that are within it may be counted and written.
  /// For each group, in any order: its keys, and then each distinct aggregate in the order of its first use.
  /// An average is a sum and then a count.
  i64* out_cells;
};

}  // namespace opsweep::v2
