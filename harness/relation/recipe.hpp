#pragma once

#include <bit>
#include <compare>

#include "ptx/filter.hpp"

namespace opsweep {

enum class Pattern : u8 {
  row_number,     ///< 1, 2, 3, ...
  uniform,        ///< Any value of the width.
  split,          ///< `selected_rows` rows in the half of the values that lies around 0, the rest outside it.
  listed_keys,    ///< Each of `distinct_keys` keys, `copies` times.
  drawn_keys,     ///< `selected_rows` rows draw one of `distinct_keys` keys; the rest get other keys.
  covering_keys,  ///< Each of `distinct_keys` keys once; the other rows draw one of them.
  bounded,        ///< A draw from `base` plus one from `offset`, times one from `factor`.
  star_schema,    ///< The StarColumn numbered `stream`, which may refer to a table of `distinct_keys` rows.
};

/// Which values stand for the key numbers 0, 1, 2, ... and in which order the rows come.
enum class KeyLayout : u8 {
  sparse,     ///< Spread over the whole range; shuffled.
  dense,      ///< From 1, a stride apart; shuffled.
  sorted,     ///< The same, ascending. The selected rows of a `split` column come last.
  strided,    ///< Multiples of the stride, which wrap at the width; shuffled.
  clustered,  ///< Spread over the whole range; equal keys lie together.
  reversed,   ///< As `sorted`, but descending.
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
  int value_bits = 0;  ///< If it is not 0, a `split` column spans only so many.
  KeyLayout layout = KeyLayout::sparse;
  u64 stride = 1;
  u64 distinct_keys = 0;
  u64 copies = 1;
  /// Of listed keys, so many rows hold the last key of the layout. Of covering keys, so many rows at the end
  /// each hold a further key.
  u64 extra_rows = 0;
  double zipf = 0;
  Choices base{};
  Choices offset{};
  Choices factor{1};  ///< Columns of one stream draw the same factors.

  auto operator<=>(const Recipe&) const = default;
};

/// Whether the keys are spread over the whole range, with no stride.
OPSWEEP_HOST_DEVICE constexpr bool is_scattered(KeyLayout layout) {
  return layout == KeyLayout::sparse || layout == KeyLayout::clustered;
}

/// The largest key number that a recipe's layout has a value for.
constexpr u64 last_key_number(const Recipe& recipe) {
  const u64 all_ones = ~u64{0} >> (64 - 8 * recipe.value_bytes);
  if (is_scattered(recipe.layout)) return all_ones;
  if (recipe.layout == KeyLayout::strided) return all_ones >> std::countr_zero(recipe.stride);
  return (all_ones / 2 - 1) / recipe.stride;
}

/// Whether the rows come in the order of their key numbers, up or down.
OPSWEEP_HOST_DEVICE constexpr bool is_in_order(KeyLayout layout) {
  return layout == KeyLayout::sorted || layout == KeyLayout::clustered || layout == KeyLayout::reversed;
}

OPSWEEP_HOST_DEVICE constexpr int bits_of_values(const Recipe& recipe) {
  return recipe.value_bits != 0 ? recipe.value_bits : 8 * recipe.value_bytes;
}

/// The values of the selected rows of a `split` column that spans so many bits.
OPSWEEP_HOST_DEVICE constexpr Between<i64> split_range(int bits) {
  const auto below_zero = static_cast<i64>((u64{1} << (bits - 1)) / 2);
  return {-below_zero, static_cast<i64>((u64{1} << (bits - 1)) - 1) - below_zero};
}

/// `share` of `rows`, to the nearest row.
constexpr u64 share_of_rows(double share, u64 rows) {
  return static_cast<u64>((2 * static_cast<long double>(share) * rows + 1) / 2);
}

}  // namespace opsweep
