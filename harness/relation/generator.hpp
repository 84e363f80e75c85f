#pragma once

#include <cstddef>

#include "harness/relation/random.hpp"
#include "harness/relation/recipe.hpp"
#include "harness/relation/star_row.hpp"
#include "harness/relation/zipf.hpp"

namespace opsweep {

/// Gives any row of a generated column from its number alone, on the CPU or the GPU.
class Generator {
 public:
  /// `zipf` holds the recipe's Zipf steps, if it is skewed, in the memory of whoever runs the generator.
  Generator(const Recipe& recipe, const ZipfStep* zipf, u32 zipf_step_count)
      : recipe_(recipe),
        rows_(recipe.rows - (recipe.pattern == Pattern::covering_keys ? recipe.extra_rows : 0) - 1,
              recipe.seed, kRowOrder + recipe.stream),
        popularity_(recipe.distinct_keys - 1, recipe.seed, kPopularity),
        last_key_number_(last_key_number(recipe)),
        sparse_keys_(last_key_number_, recipe.seed, kSparseKeys),
        zipf_(zipf),
        zipf_step_count_(zipf_step_count) {}

  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 rows() const { return recipe_.rows; }
  [[nodiscard]] OPSWEEP_HOST_DEVICE int value_bytes() const { return recipe_.value_bytes; }

  OPSWEEP_HOST_DEVICE i64 operator()(u64 row) const {
    if (recipe_.layout == KeyLayout::reversed) row = recipe_.rows - 1 - row;
    const int unused_bits = 64 - 8 * recipe_.value_bytes;
    return static_cast<i64>(bits_of(row) << unused_bits) >> unused_bits;
  }

 private:
  // Philox streams beyond the recipes' own.
  static constexpr u64 kRowOrder = u64{1} << 32;
  static constexpr u64 kPopularity = u64{2} << 32;
  static constexpr u64 kSparseKeys = u64{3} << 32;

  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 bits_of(u64 row) const {
    switch (recipe_.pattern) {
      case Pattern::row_number:
        return row + 1;
      case Pattern::uniform:
        return random(row).first;
      case Pattern::split:
        return split_value(row);
      case Pattern::listed_keys:
        return key(listed_key_number(row));
      case Pattern::drawn_keys:
        return key(selected(row) ? present_key_number(row) : absent_key_number(row));
      case Pattern::covering_keys:
        return key(covering_key_number(row));
      case Pattern::bounded:
        return bounded_value(row);
      case Pattern::star_schema:
        return StarRow(recipe_.seed, row)
            .value(static_cast<StarColumn>(recipe_.stream), recipe_.distinct_keys);
    }
    return 0;
  }

  [[nodiscard]] OPSWEEP_HOST_DEVICE RandomBits random(u64 row) const {
    return philox(recipe_.seed, recipe_.stream, row);
  }

  [[nodiscard]] OPSWEEP_HOST_DEVICE bool in_order() const { return is_in_order(recipe_.layout); }
  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 position(u64 row) const { return in_order() ? row : rows_(row); }

  // Choosing rows by a shuffle makes their number exact.
  [[nodiscard]] OPSWEEP_HOST_DEVICE bool selected(u64 row) const {
    return recipe_.selected_rows == recipe_.rows || position(row) < recipe_.selected_rows;
  }

  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 split_value(u64 row) const {
    const auto [low, high] = split_range(bits_of_values(recipe_));
    const bool inside = selected(in_order() ? recipe_.rows - 1 - row : row);
    return (random(row).first & (high - low)) + (inside ? low : high + 1);
  }

  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 bounded_value(u64 row) const {
    const auto draw = [](const Choices& choices, u64 bits) {
      return choices.first + scale_to(bits, choices.count) * choices.step;
    };
    const RandomBits bits = random(row);
    return (draw(recipe_.base, bits.first) + draw(recipe_.offset, bits.first << 32)) *
           draw(recipe_.factor, bits.second);
  }

  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 listed_key_number(u64 row) const {
    const u64 place = position(row);
    return place < recipe_.rows - recipe_.extra_rows ? place / recipe_.copies : last_key_number_;
  }

  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 covering_key_number(u64 row) const {
    const u64 rows = recipe_.rows - recipe_.extra_rows;
    if (row >= rows) return recipe_.distinct_keys + (row - rows);
    if (in_order()) {
      // The first keys take the rows that are left over, one each.
      const u64 run = rows / recipe_.distinct_keys;
      const u64 longer_runs = rows % recipe_.distinct_keys;
      return row < longer_runs * (run + 1) ? row / (run + 1) : (row - longer_runs) / run;
    }
    const u64 place = rows_(row);
    return place < recipe_.distinct_keys ? place : present_key_number(row);
  }

  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 present_key_number(u64 row) const {
    if (in_order()) return scale_to(row * (~u64{0} / recipe_.selected_rows), recipe_.distinct_keys);
    if (zipf_step_count_ != 0) return popularity_(zipf_rank(zipf_, zipf_step_count_, random(row)));
    return scale_to(random(row).first, recipe_.distinct_keys);
  }

  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 absent_key_number(u64 row) const {
    const u64 spare = last_key_number_ - recipe_.distinct_keys;
    const u64 bits = in_order() ? row * (~u64{0} / recipe_.rows) : random(row).first;
    return recipe_.distinct_keys + scale_to(bits, spare);
  }

  [[nodiscard]] OPSWEEP_HOST_DEVICE u64 key(u64 number) const {
    if (is_scattered(recipe_.layout)) return sparse_keys_(number);
    return number * recipe_.stride + (recipe_.layout == KeyLayout::strided ? 0 : 1);
  }

  Recipe recipe_;
  Permutation rows_;
  Permutation popularity_;
  u64 last_key_number_;
  Permutation sparse_keys_;
  const ZipfStep* zipf_;
  u32 zipf_step_count_;
};

OPSWEEP_HOST_DEVICE void store_value(std::byte* column, int value_bytes, u64 row, i64 value) {
  if (value_bytes == 1) reinterpret_cast<u8*>(column)[row] = static_cast<u8>(value);
  if (value_bytes == 2) reinterpret_cast<u16*>(column)[row] = static_cast<u16>(value);
  if (value_bytes == 4) reinterpret_cast<u32*>(column)[row] = static_cast<u32>(value);
  if (value_bytes == 8) reinterpret_cast<i64*>(column)[row] = value;
}

}  // namespace opsweep
