#include "operators/join/inputs.hpp"

#include <algorithm>

#include "operators/common/column_settings.hpp"
#include "operators/common/key_settings.hpp"

namespace opsweep {

JoinKind kind_of(const Case& c) {
  return static_cast<JoinKind>(std::ranges::find(kJoinKindNames, c.word("kind")) - kJoinKindNames.begin());
}

Recipe build_key_recipe(const Case& c) {
  Recipe recipe = key_recipe(c, Pattern::listed_keys, c.count("build_rows"));
  if (c.has("build_key")) return recipe;
  recipe.copies = c.count("duplicates");
  recipe.extra_rows = share_of_rows(c.real("sentinel_rate"), recipe.rows);
  recipe.distinct_keys = ceil_div(recipe.rows - recipe.extra_rows, recipe.copies);
  return recipe;
}

Recipe probe_key_recipe(const Case& c) {
  Recipe recipe = build_key_recipe(c);
  recipe.pattern = Pattern::drawn_keys;
  recipe.rows = c.count("probe_rows");
  recipe.stream = 1;
  recipe.copies = 1;
  recipe.extra_rows = 0;
  if (recipe.distinct_keys != 0) {
    recipe.selected_rows = share_of_rows(c.real("match_rate"), recipe.rows);
    recipe.zipf = c.real("zipf");
  }
  return recipe;
}

std::vector<Column> build_side(const Case& c) {
  if (!has_pairs(kind_of(c))) return {key_column(c, "build_key", build_key_recipe(c))};
  return keyed_columns(c, "build_key", "build_payload", build_key_recipe(c));
}
std::vector<Column> probe_side(const Case& c) {
  return keyed_columns(c, "probe_key", "probe_payload", probe_key_recipe(c));
}

}  // namespace opsweep
