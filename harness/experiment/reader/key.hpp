#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/experiment/description.hpp"
#include "harness/yaml/field.hpp"

namespace opsweep::reader {

/// Something that a benchmark can set or sweep.
struct Key {
  /// What the keys of inputs, roles and columns set.
  enum class Aspect : std::uint8_t { placement, encoding };
  enum class Kind : std::uint8_t {
    variant,
    inputs,  ///< `placement` or `encoding`, for every input role
    role,    ///< `placement.ROLE`
    column,  ///< `placement.ROLE.COLUMN`
    parameter,
  };

  Kind kind;
  const Description* description = nullptr;  ///< Null for a common setting.
  const Role* role = nullptr;
  const Parameter* parameter = nullptr;
  std::string_view column{};
  Aspect aspect = Aspect::placement;

  /// Of the key of inputs, a role or a column, as it is written.
  [[nodiscard]] std::string name() const;
  /// The key whose value this one takes if it is not given: a column's role's, or an input role's inputs'.
  [[nodiscard]] std::optional<Key> whole() const;
  [[nodiscard]] bool holds(ValueKind value) const { return parameter != nullptr && parameter->kind == value; }
};

std::optional<Key> find_common_key(std::string_view name);
std::optional<Key> find_key(const Description& description, std::string_view name);
std::vector<std::string> key_names(const Description& description);

/// Every `placement.ROLE` and `placement.ROLE.COLUMN`, and the same for the encodings of inputs.
std::vector<Key> part_keys(const Description& description);

/// Turns `placement: {ROLE: X}` into `placement.ROLE: X`, and so too a role's columns, `encoding`, `defines`
/// and `constants`. Keeps the other fields.
std::vector<Field> flatten(const std::vector<Field>& fields);

/// The `name` of each element, for choices and suggestions.
template <typename Named>
std::vector<std::string> names_of(const std::vector<Named>& all) {
  std::vector<std::string> names;
  names.reserve(all.size());
  for (const Named& each : all) {
    names.push_back(each.name);
  }
  return names;
}

}  // namespace opsweep::reader
