#include "operators/join/inputs.hpp"

#include <algorithm>

#include "operators/common/column_settings.hpp"

namespace opsweep {
namespace {

Recipe build_key_recipe(const Case& c) {
  Recipe recipe{.pattern = Pattern::listed_keys,
                .rows = c.count("build_rows"),
                .value_bytes = static_cast<int>(c.integer("key_bytes")),
                .seed = c.count("seed")};
  if (c.has("build_key")) return recipe;
  recipe.layout =
      static_cast<KeyLayout>(std::ranges::find(kKeyLayoutNames, c.word("keys")) - kKeyLayoutNames.begin());
  recipe.copies = c.count("duplicates");
  recipe.distinct_keys = ceil_div(recipe.rows, recipe.copies);
  return recipe;
}

}  // namespace

Recipe probe_key_recipe(const Case& c) {
  Recipe recipe = build_key_recipe(c);
  recipe.pattern = Pattern::drawn_keys;
  recipe.rows = c.count("probe_rows");
  recipe.stream = 1;
  recipe.copies = 1;
  if (recipe.distinct_keys != 0) {
    recipe.selected_rows = share_of_rows(c.real("match_rate"), recipe.rows);
    recipe.zipf = c.real("zipf");
  }
  return recipe;
}

std::vector<Column> build_side(const Case& c) {
  return keyed_columns(c, "build_key", "build_payload", build_key_recipe(c));
}
std::vector<Column> probe_side(const Case& c) {
  return keyed_columns(c, "probe_key", "probe_payload", probe_key_recipe(c));
}

}  // namespace opsweep
