#include "harness/experiment/reader/exclusion.hpp"

#include <algorithm>

#include "harness/experiment/reader/array_reader.hpp"

namespace opsweep::reader {
namespace {

/// What the entry asks, with `placement: X` and `encoding: X` spelled out for each input column that it does
/// not name otherwise.
std::vector<Axis> read_tests(const Field& entry, const Description& description) {
  const std::vector<Field> fields = flatten(entry.value->fields);
  std::vector<Axis> tests;
  for (const Field& field : fields) {
    const std::optional<Key> key = find_key(description, field.key);
    if (!key) {
      field.refuse_key(key_names(description), "`exclude` in " + description.name);
    }
    if (key->kind != Key::Kind::inputs) {
      tests.push_back({.key = *key, .field = field});
      continue;
    }
    const auto is_named = [&](const std::string& name) {
      return std::ranges::count(fields, name, &Field::key) != 0;
    };
    for (const Key& part : part_keys(description)) {
      const std::optional<Key> whole = part.whole();
      const bool is_smallest = part.role->columns.empty() || !part.column.empty();
      if (whole && part.aspect == key->aspect && is_smallest && !is_named(part.name()) &&
          (whole->role == nullptr || !is_named(whole->name()))) {
        tests.push_back({.key = part, .field = field});
      }
    }
  }
  return tests;
}

std::optional<std::string> identity_in(const Case& c, const Key& key) {
  if (key.kind == Key::Kind::variant) {
    return c.variant().name;
  }
  if (std::ranges::count(c.placements(), key.role, &Case::Placed::role) != 0) {
    if (key.aspect == Key::Aspect::encoding) return name_of(c.encoding(key.role->name, key.column));
    return std::string(c.placement(key.role->name, key.column).name);
  }
  for (const Case::Setting& setting : c.settings()) {
    if (setting.parameter == key.parameter) {
      return identity(setting.value);
    }
  }
  return std::nullopt;
}

}  // namespace

Exclusion::Exclusion(const Field& entry, const Description& description, const Grid& grid,
                     const AxisValues& values, ColumnReader& columns)
    : entry_(entry) {
  for (Axis& test : read_tests(entry, description)) {
    Condition condition{.key = test.key,
                        .field = test.field,
                        .axis = grid.axis_for(test.key.role == nullptr ? test.field.key : test.key.name())};
    if (condition.axis && test.key.holds(ValueKind::array)) {
      test.field = typed_like(test.field, grid.axes()[*condition.axis].field);
    }
    for (const Value& value : test.values(columns)) {
      condition.accepted.insert(identity(value));
    }
    if (condition.axis) {
      for (const Value& value : values[*condition.axis]) {
        condition.accepted_on_axis.push_back(condition.accepted.contains(identity(value)));
      }
    }
    conditions_.push_back(std::move(condition));
  }
}

bool Exclusion::needs_resolved_case() const {
  return std::ranges::any_of(conditions_, [](const Condition& condition) { return !condition.axis; });
}

bool Exclusion::matches(const Grid::Point& point, const Case& c) const {
  return std::ranges::all_of(conditions_, [&](const Condition& condition) -> bool {
    // `placement: X` asks only about the columns that a case has.
    const bool is_for_all_inputs =
        condition.key.role != nullptr && condition.field.key.find('.') == std::string::npos;
    if (is_for_all_inputs && c.lacks(*condition.key.role, condition.key.column)) return true;
    if (condition.axis) {
      return condition.accepted_on_axis[point[*condition.axis]];
    }
    const std::optional<std::string> value = identity_in(c, condition.key);
    return value && condition.accepted.contains(*value);
  });
}

void Exclusion::refuse_as_unused() const {
  for (const Condition& condition : conditions_) {
    if (condition.axis && std::ranges::count(condition.accepted_on_axis, true) == 0) {
      condition.field.refuse("`exclude` matches no case, since the benchmark never gives the key this value");
    }
  }
  entry_.refuse("matches no case of this benchmark");
}

}  // namespace opsweep::reader
