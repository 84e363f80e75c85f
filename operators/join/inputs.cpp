#include "operators/join/inputs.hpp"

#include <algorithm>

#include "operators/common/column_settings.hpp"
#include "operators/common/key_settings.hpp"
#include "operators/join/payloads.hpp"

namespace opsweep {

JoinKind kind_of(const Case& c) {
  return static_cast<JoinKind>(std::ranges::find(kJoinKindNames, c.word("kind")) - kJoinKindNames.begin());
}

JoinSide::JoinSide(std::string name)
    : role(std::move(name)), key_setting(role + "_key"), count_setting(role + "_payloads") {
  for (u32 number = 1; number <= kMaxPayloads; ++number) {
    columns.push_back(number == 1 ? "payload" : "payload" + std::to_string(number));
    payload_settings.push_back(role + "_" + columns.back());
  }
}

u32 JoinSide::payloads(const Case& c) const {
  if (this == &build_side() && !has_pairs(kind_of(c))) return 0;
  if (c.given(count_setting) || !c.has(key_setting)) return c.count(count_setting);
  u32 count = kMaxPayloads;
  while (count > 1 && !c.has(payload_settings[count - 1])) --count;
  return count;
}

u32 JoinSide::payloads_read(const Case& c) const {
  return std::min(payloads(c), c.word("output") == "rows" ? kMaxPayloads : 1);
}

const JoinSide& build_side() {
  static const JoinSide side("build");
  return side;
}

const JoinSide& probe_side() {
  static const JoinSide side("probe");
  return side;
}

bool is_wide(const Case& c) {
  return probe_side().payloads_read(c) != 1 ||
         (has_pairs(kind_of(c)) && build_side().payloads_read(c) != 1) ||
         c.integer("payload_bytes") != c.integer("key_bytes") ||
         (c.has("materialise") && c.word("materialise") == "gather");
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

std::vector<Column> input_columns(const Case& c, const JoinSide& side) {
  const Column keys =
      key_column(c, side.key_setting, &side == &build_side() ? build_key_recipe(c) : probe_key_recipe(c));
  std::vector columns{keys};
  for (u32 i = 0; i < side.payloads_read(c); ++i)
    columns.push_back(
        payload_column(c, side.payload_settings[i], keys, static_cast<int>(c.integer("payload_bytes")), i));
  return columns;
}

}  // namespace opsweep
