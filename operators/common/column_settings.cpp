#include "operators/common/column_settings.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace opsweep {

void resolve_width(Case& c, std::string_view width, const Names& columns, int otherwise) {
  if (!c.given(width)) {
    int widest = 0;
    for (const auto name : columns) {
      if (const ColumnSource* column = c.column(name)) widest = std::max(widest, column->file_value_bytes);
    }
    const auto& allowed = c.description().parameter(width).allowed;
    c.derive(width, *std::ranges::lower_bound(allowed, widest != 0 ? widest : otherwise));
  }
  for (const auto name : columns) {
    try {
      if (const ColumnSource* column = c.column(name)) column->check_fits(static_cast<int>(c.integer(width)));
    } catch (const InputError& error) {
      const std::string remedy = c.integer(width) < 8
                                     ? fmt::format("set a larger {}", width)
                                     : "for a raw file, type: i64 reads the same bits as signed";
      throw SettingError(std::string(name), fmt::format("{}; {}", error.what(), remedy));
    }
  }
}

void resolve_given_column(Case& c, std::string_view column, std::string_view rows,
                          const Names& generator_settings) {
  const ColumnSource* source = c.column(column);
  if (source == nullptr) return;
  if (c.given(rows) && c.count(rows) != source->rows) {
    throw SettingError(std::string(rows), fmt::format("{} has {} rows", column, source->rows));
  }
  c.derive(rows, static_cast<std::int64_t>(source->rows));
  for (const auto setting : generator_settings) {
    if (c.given(setting)) {
      throw SettingError(std::string(setting),
                         fmt::format("it shapes generated data, but {} is given", column));
    }
    c.drop(setting);
  }
}

void check_payload(const Case& c, std::string_view payload, std::string_view key) {
  const ColumnSource* payloads = c.column(payload);
  const ColumnSource* keys = c.column(key);
  if (payloads == nullptr) return;
  if (keys == nullptr) throw SettingError(std::string(payload), fmt::format("it needs {} beside it", key));
  if (payloads->rows != keys->rows) {
    throw SettingError(std::string(payload),
                       fmt::format("it has {} rows, but {} has {}", payloads->rows, key, keys->rows));
  }
}

Column key_column(const Case& c, std::string_view key, const Recipe& generated) {
  const ColumnSource* given = c.column(key);
  return given != nullptr ? Column(*given, generated.value_bytes) : Column(generated);
}

Column payload_column(const Case& c, std::string_view payload, const Column& keys, int bytes, u32 number) {
  if (const ColumnSource* given = c.column(payload)) return {*given, bytes};
  if (!keys.follows_recipe())
    return Column({.pattern = Pattern::row_number, .rows = keys.rows(), .value_bytes = bytes});
  return Column({.pattern = Pattern::uniform,
                 .rows = keys.rows(),
                 .value_bytes = bytes,
                 .seed = keys.recipe().seed,
                 .stream = ~keys.recipe().stream - 2 * number});
}

std::vector<Column> keyed_columns(const Case& c, std::string_view key, std::string_view payload,
                                  const Recipe& generated_keys) {
  const Column keys = key_column(c, key, generated_keys);
  return {keys, payload_column(c, payload, keys, keys.value_bytes())};
}

}  // namespace opsweep
