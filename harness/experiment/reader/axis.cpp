#include "harness/experiment/reader/axis.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/core/nearest_word.hpp"
#include "harness/experiment/case.hpp"
#include "harness/experiment/column_units.hpp"
#include "harness/experiment/reader/array_reader.hpp"
#include "harness/experiment/reader/binding_reader.hpp"
#include "harness/yaml/list_commas.hpp"
#include "harness/yaml/number.hpp"
#include "harness/yaml/range.hpp"

namespace opsweep::reader {
namespace {

bool is_numeric(const Key& key) {
  return key.holds(ValueKind::integer) || key.holds(ValueKind::real) || key.holds(ValueKind::duration) ||
         key.holds(ValueKind::text);
}

/// A kernel's `args` is one value, though it is a list.
std::vector<Field> items_of(const Key& key, const Field& field) {
  return key.holds(ValueKind::arguments) ? std::vector{field} : field.items();
}

bool is_whole(const Parameter& parameter) {
  return parameter.kind == ValueKind::integer || parameter.kind == ValueKind::text;
}

bool is_range(const Key& key, const Field& item) { return is_numeric(key) && item.is_map(); }

Quantity quantity_of(const Parameter& parameter) {
  if (is_whole(parameter)) {
    return parameter.name.ends_with("bytes") ? Quantity::bytes : Quantity::count;
  }
  return parameter.kind == ValueKind::duration ? Quantity::seconds : Quantity::real;
}

std::uint64_t values_in(const Key& key, const Field& item) {
  if (key.holds(ValueKind::array)) {
    return count_arrays(item);
  }
  return is_range(key, item) ? Range(item, quantity_of(*key.parameter)).size() : 1;
}

template <typename Number>
Number within_limits(Number number, const Parameter& parameter) {
  const auto min = static_cast<Number>(parameter.min);
  const auto max = static_cast<Number>(parameter.max);
  const std::string_view unit = parameter.kind == ValueKind::duration ? "s" : "";
  if (number < min) {
    throw InputError(fmt::format("out of range; the least is {}{}", min, unit));
  }
  if (number > max) {
    throw InputError(fmt::format("out of range; the most is {}{}", max, unit));
  }
  return number;
}

/// Throws InputError with the cause alone.
Value checked_number(const Decimal& number, const Parameter& parameter) {
  if (!is_whole(parameter)) {
    const std::optional<double> real = number.to_real();
    if (!real) {
      throw InputError("out of the range of a floating-point number");
    }
    return within_limits(*real, parameter);
  }
  const std::int64_t integer = require_integer(number);
  if (!parameter.allowed.empty() &&
      std::ranges::find(parameter.allowed, integer) == parameter.allowed.end()) {
    throw InputError(fmt::format("not allowed; choose from {}", fmt::join(parameter.allowed, ", ")));
  }
  return within_limits(integer, parameter);
}

Field range_value(const Field& item, const Decimal& number) {
  const std::optional<std::int64_t> integer = number.to_integer();
  return item.showing(integer ? to_text(*integer) : to_text(number.to_real().value_or(0)));
}

void append_range(std::vector<Value>& values, const Field& item, const Parameter& parameter) {
  const Range range(item, quantity_of(parameter));
  const bool is_in_column_units =
      parameter.takes_column_units && !std::ranges::all_of(item.value->fields, [](const Field& part) {
        return part.key == "times" || spells_stored_value(part.scalar());
      });
  for (std::uint64_t i = 0; i < range.size(); ++i) {
    try {
      values.push_back(is_in_column_units ? fmt::format("{}e{}", range[i].digits, range[i].exponent)
                                          : checked_number(range[i], parameter));
    } catch (const InputError& error) {
      item.refuse(fmt::format("gives {}: {}", range_value(item, range[i]).scalar(), error.what()));
    }
  }
}

const std::string& one_line(const Field& item) {
  if (item.scalar().find_first_of("\n\r") != std::string::npos) {
    item.refuse("expected one line");
  }
  return item.scalar();
}

/// A define is a number if it spells a whole one. C reads a point and hexadecimal digits itself, and to
/// another type than the same value in decimal digits would have.
Value read_text(const Field& item) {
  const std::string& text = one_line(item);
  if (text.find_first_of(".xX") != std::string::npos) {
    return text;
  }
  try {
    return require_integer(parse_number(text, Quantity::count));
  } catch (const InputError&) {
    return text;
  }
}

template <class T>
Value shared(T compound) {
  return std::make_shared<const T>(std::move(compound));
}

Value read_placement(const Field& item, const Role* role) {
  std::vector<std::string> names;
  std::vector<Placement> named;
  for (const Placement& placement : placements::all) {
    for (const std::string_view name : {placement.short_name, placement.name}) {
      if (!name.empty()) {
        names.emplace_back(name);
        named.push_back(placement);
      }
    }
  }
  const Placement placement = named[item.choose(names, "placement")];
  if (role != nullptr && role->kind != Role::input && placement.chunked()) {
    item.refuse(fmt::format("{} moves data in chunks, which only an input role can take", placement.name));
  }
  return std::string(placement.name);
}

Value read_value(const Key& key, const Field& item, ColumnReader& columns) {
  if (key.kind == Key::Kind::variant) {
    const std::vector<std::string> names = names_of(key.description->variants);
    return names[item.choose(names, "variant of " + key.description->name)];
  }
  if (key.kind != Key::Kind::parameter) {
    if (key.aspect == Key::Aspect::placement) return read_placement(item, key.role);
    return kEncodingNames.at(item.choose({kEncodingNames.begin(), kEncodingNames.end()}, "encoding"));
  }
  if (key.parameter->kind == ValueKind::column) {
    return columns.read(item);
  }
  if (key.parameter->kind == ValueKind::table) {
    return columns.read_table(item, key.parameter->words);
  }
  if (key.parameter->kind == ValueKind::word) {
    return key.parameter->words[item.choose(key.parameter->words, "choice")];
  }
  if (key.holds(ValueKind::text)) {
    return read_text(item);
  }
  if (key.holds(ValueKind::name)) {
    return one_line(item);
  }
  if (key.holds(ValueKind::module)) {
    return shared(columns.read_module(item));
  }
  if (key.holds(ValueKind::plan) || key.holds(ValueKind::tables)) {
    return shared(columns.read_source(item, *key.parameter));
  }
  if (key.holds(ValueKind::arguments)) {
    return shared(read_binding(item, key.description->roles, columns));
  }
  if (key.holds(ValueKind::expectation)) {
    return shared(read_expectations(item, columns));
  }
  return read_number(item, *key.parameter);
}

}  // namespace

Value read_number(const Field& item, const Parameter& parameter) {
  const std::string& text = item.scalar();
  if (parameter.takes_column_units && !spells_stored_value(text)) return text;
  if (!parameter.words.empty() && lower_case(text).find_first_of("abcdefghijklmnopqrstuvwxyz") == 0) {
    return parameter.words[item.choose(parameter.words, "word in place of a number")];
  }
  return item.blame([&] { return checked_number(parse_number(text, quantity_of(parameter)), parameter); });
}

bool Axis::is_swept() const {
  return !key.holds(ValueKind::arguments) &&
         (field.is_list() || is_range(key, field) || (key.holds(ValueKind::array) && sweeps_value(field)));
}

std::uint64_t Axis::size() const {
  std::uint64_t size = 0;
  for (const Field& item : items_of(key, field)) {
    size += std::min(values_in(key, item), max_cases + 1);
    if (size > max_cases) {
      field.refuse("too many values; an experiment may have at most 1,000,000 cases");
    }
  }
  if (size == 0) {
    field.refuse("the axis is empty, so the benchmark would have no cases");
  }
  return size;
}

std::vector<Value> Axis::values(ColumnReader& columns) const {
  if (is_numeric(key)) {
    refuse_ambiguous_commas(field, !is_whole(*key.parameter));
  }
  std::vector<Value> values;
  values.reserve(size());
  for (const Field& item : items_of(key, field)) {
    if (is_range(key, item)) {
      append_range(values, item, *key.parameter);
    } else if (key.holds(ValueKind::array)) {
      for (Array& array : read_arrays(item, columns)) {
        values.push_back(shared(std::move(array)));
      }
    } else {
      values.push_back(read_value(key, item, columns));
    }
  }
  return values;
}

Field Axis::origin(std::uint64_t index) const {
  for (const Field& item : items_of(key, field)) {
    const std::uint64_t count = values_in(key, item);
    if (index < count) {
      return is_range(key, item) ? range_value(item, Range(item, quantity_of(*key.parameter))[index]) : item;
    }
    index -= count;
  }
  return field;
}

Placement placement_of(const Value& value) {
  return *std::ranges::find(placements::all, std::get<std::string>(value), &Placement::name);
}

}  // namespace opsweep::reader
