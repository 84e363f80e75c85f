// Keys for the tests of operators that go by their order.
#pragma once

#include <algorithm>
#include <limits>
#include <random>

#include "tests/support/cases.hpp"

namespace opsweep::testing {

/// The settings of generated keys that are not uniform.
inline std::vector<Settings> generated_shapes() {
  return {{{"keys", "dense"}},
          {{"keys", "sorted"}},
          {{"keys", "reversed"}, {"stride", i64{7}}},
          {{"keys", "strided"}, {"stride", i64{1} << 20}, {"distinct_keys", i64{4096}}},
          {{"keys", "dense"}, {"distinct_keys", i64{300}}},
          {{"keys", "clustered"}, {"distinct_keys", i64{5000}}},
          {{"distinct_keys", i64{1}}},
          {{"distinct_keys", i64{2}}},
          {{"zipf", 1.1}}};
}

/// Columns that the generator cannot make: the extreme keys, an outlier, a long tail, and tight bunches.
inline std::vector<Value> awkward_columns(i64 width, std::size_t rows) {
  const i64 max = std::numeric_limits<i64>::max() >> (64 - 8 * width);
  std::mt19937_64 random(rows);
  const auto below = [&](u64 bound) { return static_cast<i64>(random() % bound); };
  const std::vector<std::function<i64()>> draws{
      [&] { return below(2) == 0 ? max - below(2) : -max - 1 + below(2); },
      [&] { return below(rows / 3 + 1) == 0 ? max : below(100'000) - 50'000; },
      [&] { return below(max) >> below(8 * width); },
      [&] {
        return (below(rows / 200 + 1) * (max / static_cast<i64>(rows / 200 + 1)) & ~i64{63}) + below(64);
      }};
  std::vector<Value> columns;
  for (const auto& draw : draws) {
    std::vector<i64> keys(rows);
    std::ranges::generate(keys, draw);
    columns.push_back(inline_column(keys));
  }
  return columns;
}

inline Settings operator+(Settings settings, const Settings& more) {
  settings.insert(settings.end(), more.begin(), more.end());
  return settings;
}

}  // namespace opsweep::testing
