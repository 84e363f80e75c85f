#include "harness/experiment/reader/array_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/experiment/reader/axis.hpp"
#include "harness/yaml/list_commas.hpp"
#include "harness/yaml/number.hpp"
#include "harness/yaml/range.hpp"

namespace opsweep::reader {
namespace {

Quantity quantity_of(const ElementType& type) {
  return type.is_floating() ? Quantity::real : Quantity::count;
}

/// Throws InputError with the cause alone.
std::int64_t bits_of(const Decimal& number, const ElementType& type) {
  if (type.is_floating()) {
    const std::optional<double> real = number.to_real();
    if (!real || std::isinf(type.value_of(type.bits_of(*real)))) {
      throw InputError(fmt::format("out of the range of {}", type.name));
    }
    return type.bits_of(*real);
  }
  if (!number.is_whole()) {
    throw InputError(fmt::format("not a whole number, as {} needs", type.name));
  }
  const Int128 span = Int128{1} << (8 * type.bytes);
  const Int128 minimum = type.kind == ElementType::Kind::signed_integer ? -span / 2 : 0;
  const std::optional<Int128> whole = number.in_units_of(0);
  if (!whole || *whole < minimum || *whole >= minimum + span) {
    throw InputError(fmt::format("does not fit {} ({} to {})", type.name, minimum, minimum + span - 1));
  }
  return wrapped_to(type.bytes, static_cast<std::uint64_t>(*whole));
}

Array array_of(TypedColumn items, std::string label) {
  Array array;
  identify(array, std::move(label), fmt::format("{} {}", items.type.name, items.bits.content_hash));
  array.items = std::move(items);
  return array;
}

Array scalar_of(const ElementType& type, std::int64_t bits) {
  Array scalar = array_of({type, ColumnSource::from_values({bits})}, type.text_of(bits));
  scalar.is_scalar = true;
  // As an expectation, it says more than a list of one.
  scalar.content_hash += 's';
  return scalar;
}

Array read_list(const Field& list, const ElementType& type) {
  if (!list.is_list() || list.value->items.empty()) {
    list.refuse("`values` takes a list, such as {values: [3, 1, 4]}");
  }
  refuse_ambiguous_commas(list, type.is_floating());
  constexpr std::size_t max_shown = 6;
  std::vector<std::int64_t> bits;
  std::vector<std::string> shown;
  for (const Field& item : list.items()) {
    bits.push_back(read_bits(item, type));
    if (shown.size() < max_shown) shown.push_back(type.text_of(bits.back()));
  }
  ColumnSource column = ColumnSource::from_values(std::move(bits));
  std::string label = column.rows <= max_shown
                          ? fmt::format("[{}]", fmt::join(shown, " "))
                          : fmt::format("[{} {} {} ... {} values #{:.6}]", shown[0], shown[1], shown[2],
                                        column.rows, column.content_hash);
  return array_of({type, std::move(column)}, std::move(label));
}

std::vector<Array> read_scalars(const Field& value, const ElementType& type) {
  refuse_ambiguous_commas(value, type.is_floating());
  std::vector<Array> scalars;
  for (const Field& item : value.items()) {
    if (!item.is_map()) {
      scalars.push_back(scalar_of(type, read_bits(item, type)));
      continue;
    }
    const Range range(item, quantity_of(type));
    for (std::uint64_t i = 0; i < range.size(); ++i) {
      scalars.push_back(scalar_of(type, item.blame([&] { return bits_of(range[i], type); })));
    }
  }
  return scalars;
}

[[noreturn]] void refuse_form(const Field& item) {
  item.refuse("expected {type: T, value: X}, {type: T, values: [X, Y]}, {type: T, file: PATH} or PATH.npy");
}

ElementType type_in(const Field& item) {
  const Field* type = item.find("type");
  if (type == nullptr) {
    item.refuse("it needs a `type`, such as i32 or f32");
  }
  return read_element_type(*type);
}

}  // namespace

bool holds_values(const Field& map) {
  return map.find("value") != nullptr || map.find("values") != nullptr || map.find("file") != nullptr;
}

ElementType read_element_type(const Field& field) {
  std::vector<std::string> names;
  names.reserve(kElementTypes.size());
  for (const ElementType& type : kElementTypes) names.emplace_back(type.name);
  return kElementTypes.at(field.choose(names, "type"));
}

std::int64_t read_bits(const Field& field, const ElementType& type) {
  const std::string& text = field.scalar();
  return field.blame([&] { return bits_of(parse_number(text, quantity_of(type)), type); });
}

Field typed(const Field& field, const Field& type) {
  if (field.is_list()) {
    std::vector<Field> items = field.items();
    if (std::ranges::none_of(items,
                             [](const Field& item) { return holds_values(item) || names_npy_file(item); })) {
      return field.emptied().with("type", type).with("value", field);
    }
    for (Field& item : items) item = typed(item, type);
    return field.listing(items);
  }
  if (holds_values(field)) {
    return field.find("type") != nullptr ? field : field.with("type", type);
  }
  return field.emptied().with("type", type).with(names_npy_file(field) ? "file" : "value", field);
}

Field typed_like(const Field& field, const Field& others) {
  const std::vector<Field> items = others.items();
  const Field* type = items.empty() ? nullptr : items.front().find("type");
  return type != nullptr ? typed(field, *type) : field;
}

bool sweeps_value(const Field& item) {
  const Field* value = item.find("value");
  return value != nullptr && (value->is_list() || value->is_map());
}

std::uint64_t count_arrays(const Field& item) {
  if (!sweeps_value(item)) {
    return 1;
  }
  const Quantity quantity = quantity_of(type_in(item));
  std::uint64_t count = 0;
  for (const Field& value : item.find("value")->items()) {
    count += value.is_map() ? std::min(Range(value, quantity).size(), max_cases + 1) : 1;
  }
  return count;
}

std::vector<Array> read_arrays(const Field& item, ColumnReader& files) {
  if (names_npy_file(item)) {
    return {array_of(files.read_typed(item, std::nullopt), item.scalar())};
  }
  if (!item.is_map()) {
    refuse_form(item);
  }
  item.allow_keys({"type", "value", "values", "file"}, "typed values");
  if (item.value->fields.size() != (item.find("type") != nullptr ? 2 : 1) || !holds_values(item)) {
    refuse_form(item);
  }
  if (const Field* file = item.find("file")) {
    const bool knows_type = names_npy_file(*file) && item.find("type") == nullptr;
    return {array_of(files.read_typed(*file, knows_type ? std::nullopt : std::optional(type_in(item))),
                     file->scalar())};
  }
  const Field* list = item.find("values");
  return list != nullptr ? std::vector{read_list(*list, type_in(item))}
                         : read_scalars(*item.find("value"), type_in(item));
}

Array read_array(const Field& item, ColumnReader& files) {
  if (item.is_list() || sweeps_value(item)) {
    item.refuse("a list here is not an axis; write an array as {values: [3, 1, 4]}");
  }
  return read_arrays(item, files).front();
}

}  // namespace opsweep::reader
