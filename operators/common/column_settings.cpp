#include "operators/common/column_settings.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace opsweep {

void resolve_width(Case& c, std::string_view width, Names columns) {
  if (!c.given(width)) {
    int widest = 0;
    for (const auto name : columns) {
      if (const ColumnSource* column = c.column(name)) widest = std::max(widest, column->file_value_bytes);
    }
    const auto& allowed = c.description().parameter(width).allowed;
    c.derive(width, *std::ranges::lower_bound(allowed, widest != 0 ? widest : 4));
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

void resolve_given_column(Case& c, std::string_view column, std::string_view rows, Names generator_settings) {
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

std::vector<Column> keyed_columns(const Case& c, std::string_view key, std::string_view payload,
                                  const Recipe& generated_keys) {
  const int width = generated_keys.value_bytes;
  const ColumnSource* keys = c.column(key);
  const ColumnSource* payloads = c.column(payload);
  if (keys == nullptr) {
    return {Column(generated_keys), Column({.pattern = Pattern::uniform,
                                            .rows = generated_keys.rows,
                                            .value_bytes = width,
                                            .seed = generated_keys.seed,
                                            .stream = ~generated_keys.stream})};
  }
  if (payloads != nullptr) return {Column(*keys, width), Column(*payloads, width)};
  return {Column(*keys, width),
          Column({.pattern = Pattern::row_number, .rows = keys->rows, .value_bytes = width})};
}

}  // namespace opsweep
