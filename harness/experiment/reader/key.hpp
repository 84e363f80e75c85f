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
  enum class Kind : std::uint8_t {
    variant,
    inputs,  ///< `placement`, for every input role
    role,    ///< `placement.ROLE`
    column,  ///< `placement.ROLE.COLUMN`
    parameter,
  };

  Kind kind;
  const Description* description = nullptr;  ///< Null for a common setting.
  const Role* role = nullptr;
  const Parameter* parameter = nullptr;
  std::string_view column{};

  [[nodiscard]] bool holds(ValueKind value) const { return parameter != nullptr && parameter->kind == value; }
};

std::optional<Key> find_common_key(std::string_view name);
std::optional<Key> find_key(const Description& description, std::string_view name);
std::vector<std::string> key_names(const Description& description);

std::string placement_key(const Role& role, std::string_view column = {});
/// Every `placement.ROLE` and `placement.ROLE.COLUMN`.
std::vector<Key> placement_keys(const Description& description);

/// Turns `placement: {ROLE: X}` into `placement.ROLE: X`, and so too a role's columns, `defines` and
/// `constants`. Keeps the other fields.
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
