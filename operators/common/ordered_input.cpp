#include "operators/common/ordered_input.hpp"

#include <algorithm>
#include <limits>

#include "operators/common/column_settings.hpp"
#include "operators/common/key_settings.hpp"

namespace opsweep {
namespace {

Recipe ordered_key_recipe(const Case& c) {
  Recipe keys = key_recipe(c, Pattern::covering_keys, c.count("rows"));
  if (c.has("key")) return keys;
  const auto distinct = c.optional_integer("distinct_keys");
  keys.distinct_keys =
      std::min<u64>(keys.rows, distinct.value_or(std::min<u64>(keys.rows, last_key_number(keys)) + 1));
  keys.selected_rows = keys.rows;
  keys.zipf = keys.rows != 0 ? c.real("zipf") : 0;
  if (keys.zipf > 0) {
    keys.pattern = Pattern::drawn_keys;
  } else if (!distinct && keys.layout == KeyLayout::sparse) {
    keys.pattern = Pattern::uniform;
  }
  return keys;
}

}  // namespace

std::vector<Parameter> ordered_input_parameters() {
  return {rows_parameter("rows", "Rows to generate", 1 << 24),
          width_parameter("key_bytes", "Bytes a key", {4, 8}),
          {.name = "payload_bytes",
           .help = "Bytes a payload (by default the payload file's, else as many as a key)",
           .allowed = {0, 4, 8}},
          keys_parameter(),
          stride_parameter(),
          auto_parameter("distinct_keys", "Keys to draw from; by default one for each row", 1, i64{1} << 40,
                         Effect::task),
          zipf_parameter("Skew of the generated keys"),
          column_parameter("key", "Keys in place of generated ones"),
          column_parameter("payload", "Payloads beside given keys")};
}

void resolve_ordered_input(Case& c) {
  resolve_width(c, "key_bytes", {"key"});
  check_payload(c, "payload", "key");
  if (c.has("payload") && c.optional_integer("payload_bytes") == 0)
    throw SettingError("payload_bytes", "0 leaves no room for the given payload");
  resolve_width(c, "payload_bytes", {"payload"}, static_cast<int>(c.integer("key_bytes")));
  resolve_given_column(c, "key", "rows", {"keys", "stride", "distinct_keys", "zipf"});
  if (c.has("key")) return;
  const Recipe keys = ordered_key_recipe(c);
  resolve_keys(c, keys, keys.distinct_keys, "distinct_keys");
}

std::vector<Column> ordered_input_columns(const Case& c) {
  const Recipe keys = ordered_key_recipe(c);
  std::vector<Column> columns{key_column(c, "key", keys)};
  if (const auto bytes = static_cast<int>(c.optional_integer("payload_bytes").value_or(0)); bytes != 0)
    columns.push_back(payload_column(c, "payload", columns.front(), bytes));
  return columns;
}

Statistics planned_key_statistics(const Case& c) {
  const Recipe keys = ordered_key_recipe(c);
  const i64 max = std::numeric_limits<i64>::max() >> (64 - 8 * keys.value_bytes);
  if (is_scattered(keys.layout) || keys.layout == KeyLayout::strided) return {-max - 1, max, false};
  return {1, static_cast<i64>((std::max<u64>(keys.distinct_keys, 1) - 1) * keys.stride + 1), false,
          keys.layout == KeyLayout::sorted};
}

}  // namespace opsweep
