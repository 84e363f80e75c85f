// For operators whose columns are either generated or given.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/experiment/case.hpp"
#include "harness/experiment/parameters.hpp"
#include "harness/relation/column.hpp"

namespace opsweep {

using Names = std::vector<std::string_view>;

/// Unless `width` is given, makes it that of the widest of `columns` read from a file, else `otherwise`. Then
/// checks that the given columns fit it.
void resolve_width(Case& c, std::string_view width, const Names& columns, int otherwise = 4);

/// If `column` is given, it decides `rows`, and the generator's settings may not be given.
void resolve_given_column(Case& c, std::string_view column, std::string_view rows,
                          const Names& generator_settings);

/// If `payload` is given, `key` must be too, and as long.
void check_payload(const Case& c, std::string_view payload, std::string_view key);

Column key_column(const Case& c, std::string_view key, const Recipe& generated);

/// A payload that is not given is the row number beside given keys, else random. Each `number` gives other
/// values.
Column payload_column(const Case& c, std::string_view payload, const Column& keys, int bytes, u32 number = 0);

/// Keys, and payloads as wide.
std::vector<Column> keyed_columns(const Case& c, std::string_view key, std::string_view payload,
                                  const Recipe& generated_keys);

}  // namespace opsweep
