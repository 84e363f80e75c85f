// For operators whose columns are either generated or given.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "harness/data/column.hpp"
#include "harness/experiment/case.hpp"

namespace opsweep {

using Names = std::initializer_list<std::string_view>;

Parameter rows_parameter(std::string name, std::string help, std::int64_t default_rows);
Parameter share_parameter(std::string name, std::string help, double default_share);
Parameter column_parameter(std::string name, std::string help);
/// The first of `words` is the default.
Parameter word_parameter(std::string name, std::string help, std::vector<std::string> words);
/// It has no default: `resolve_width` derives it.
Parameter width_parameter(std::string name, std::string help, std::vector<std::int64_t> allowed);
/// An integer that the variant chooses unless it is given.
Parameter knob_parameter(std::string name, std::string help, std::int64_t min, std::int64_t max,
                         std::function<bool(const Case&)> applies);
Parameter zipf_parameter(std::string help);

/// A rule for `applies`.
std::function<bool(const Case&)> for_variants(std::vector<std::string> variants);

/// Unless `width` is given, makes it that of the widest of `columns` read from a file, else 4. Then checks
/// that the given columns fit it.
void resolve_width(Case& c, std::string_view width, Names columns);

/// If `column` is given, it decides `rows`, and the generator's settings may not be given.
void resolve_given_column(Case& c, std::string_view column, std::string_view rows, Names generator_settings);

/// If `payload` is given, `key` must be too, and as long.
void check_payload(const Case& c, std::string_view payload, std::string_view key);

/// Keys and payloads. A payload that is not given is the row number beside given keys, else random.
Table keyed_table(const Case& c, std::string_view key, std::string_view payload,
                  const Recipe& generated_keys);

}  // namespace opsweep
