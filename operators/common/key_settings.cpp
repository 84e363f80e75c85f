#include "operators/common/key_settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "harness/experiment/parameters.hpp"

namespace opsweep {
namespace {

// In the order of KeyLayout.
constexpr std::array kKeyLayoutNames{"sparse", "dense", "sorted", "strided", "clustered", "reversed"};

KeyLayout layout_of(const Case& c) {
  return static_cast<KeyLayout>(std::ranges::find(kKeyLayoutNames, c.word("keys")) - kKeyLayoutNames.begin());
}

}  // namespace

Parameter keys_parameter() {
  return word_parameter(
      "keys", "Over the whole range; from 1; from 1, in order; multiples of stride; in runs; descending",
      {kKeyLayoutNames.begin(), kKeyLayoutNames.end()});
}

Parameter stride_parameter() {
  return auto_parameter("stride",
                        "Distance between keys that are not sparse or clustered; 1, or 2^16 if strided", 1,
                        i64{1} << 62, Effect::task);
}

Recipe key_recipe(const Case& c, Pattern pattern, u64 rows) {
  Recipe recipe{.pattern = pattern,
                .rows = rows,
                .value_bytes = static_cast<int>(c.integer("key_bytes")),
                .seed = c.count("seed")};
  if (!c.has("keys")) return recipe;
  recipe.layout = layout_of(c);
  if (is_scattered(recipe.layout)) return recipe;
  recipe.stride = c.optional_integer("stride").value_or(recipe.layout == KeyLayout::strided ? 1 << 16 : 1);
  return recipe;
}

void resolve_keys(Case& c, const Recipe& recipe, u64 count, const std::string& setting) {
  if (is_scattered(recipe.layout)) {
    if (c.optional_integer("stride"))
      c.warn(fmt::format("{} keys have no stride, so it is ignored", c.word("keys")));
    c.drop("stride");
  }
  if (count != 0 && count - 1 > last_key_number(recipe)) {
    throw SettingError(setting, fmt::format("there are not {} {} keys of {} bytes; set a larger key_bytes{}",
                                            count, c.word("keys"), recipe.value_bytes,
                                            recipe.stride > 1 ? " or another stride" : ""));
  }
  if (is_in_order(recipe.layout) && recipe.zipf > 0)
    throw SettingError("zipf", c.word("keys") + " keys cannot be skewed");
}

}  // namespace opsweep
