#pragma once

#include <compare>

#include "ptx/portable.hpp"

namespace opsweep {

enum class Pattern : u8 {
  row_number,     ///< 1, 2, 3, ...
  uniform,        ///< Any value of the width.
  split,          ///< `selected_rows` rows in the middle half of the width's range, the rest outside it.
  listed_keys,    ///< Each of `distinct_keys` keys, `copies` times.
  drawn_keys,     ///< `selected_rows` rows draw one of `distinct_keys` keys; the rest get other keys.
  covering_keys,  ///< Each of `distinct_keys` keys once; the other rows draw one of them.
  bounded,        ///< A draw from `base` plus one from `offset`, times one from `factor`.
  star_schema,    ///< The StarColumn numbered `stream`, which may refer to a table of `distinct_keys` rows.
};

/// Which values stand for the key numbers 0, 1, 2, ... and in which order the rows come.
enum class KeyLayout : u8 {
  sparse,   ///< Spread over the whole range; shuffled.
  dense,    ///< 1, 2, 3, ...; shuffled.
  sorted,   ///< 1, 2, 3, ...; ascending. The selected rows of a `split` column come last.
  strided,  ///< Multiples of 2^16; shuffled.
};

/// `count` evenly spaced values, each as likely as the others.
struct Choices {
  i64 first = 0;
  u32 count = 1;
  u32 step = 1;

  static constexpr Choices between(i64 minimum, i64 maximum) {
    return {minimum, static_cast<u32>(maximum - minimum + 1)};
  }
  auto operator<=>(const Choices&) const = default;
};

/// Everything that decides a generated column's values.
struct Recipe {
  Pattern pattern = Pattern::uniform;
  u64 rows = 0;
  int value_bytes = 4;
  u64 seed = 0;
  u32 stream = 0;  ///< Columns with different streams are independent, but share their set of keys.
  u64 selected_rows = 0;
  KeyLayout layout = KeyLayout::sparse;
  u64 distinct_keys = 0;
  u64 copies = 1;
  double zipf = 0;
  Choices base{};
  Choices offset{};
  Choices factor{1};  ///< Columns of one stream draw the same factors.

  auto operator<=>(const Recipe&) const = default;
};

constexpr int kStridedKeyShift = 16;

/// The largest key number that a layout has a value for.
OPSWEEP_HOST_DEVICE constexpr u64 last_key_number(KeyLayout layout, int value_bytes) {
  const u64 all_ones = ~u64{0} >> (64 - 8 * value_bytes);
  if (layout == KeyLayout::sparse) return all_ones;
  return layout == KeyLayout::strided ? all_ones >> kStridedKeyShift : all_ones / 2 - 1;
}

/// The selected rows of a `split` column are those in [-bound, bound - 1].
OPSWEEP_HOST_DEVICE constexpr i64 split_bound(int value_bytes) { return i64{1} << (8 * value_bytes - 2); }

/// `share` of `rows`, to the nearest row.
constexpr u64 share_of_rows(double share, u64 rows) {
  return static_cast<u64>((2 * static_cast<long double>(share) * rows + 1) / 2);
}

}  // namespace opsweep
