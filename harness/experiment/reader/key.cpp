#include "harness/experiment/reader/key.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/core/nearest_word.hpp"
#include "harness/experiment/user_names.hpp"

namespace opsweep::reader {

std::optional<Key> find_common_key(std::string_view name) {
  const auto found = std::ranges::find(common_parameters(), name, &Parameter::name);
  if (found == common_parameters().end()) {
    return std::nullopt;
  }
  return Key{.kind = Key::Kind::parameter, .parameter = &*found};
}

std::optional<Key> find_key(const Description& description, std::string_view name) {
  if (name == "variant") {
    return Key{.kind = Key::Kind::variant, .description = &description};
  }
  if (name == "placement") {
    return Key{.kind = Key::Kind::inputs, .description = &description};
  }
  for (const Parameter& parameter : description.parameters) {
    if (name == parameter.name) {
      return Key{.kind = Key::Kind::parameter, .description = &description, .parameter = &parameter};
    }
  }
  for (const Key& key : placement_keys(description)) {
    if (name == placement_key(*key.role, key.column)) {
      return key;
    }
  }
  return find_common_key(name);
}

std::vector<std::string> key_names(const Description& description) {
  std::vector<std::string> names = names_of(description.parameters);
  names.insert(names.end(), {"variant", "placement"});
  for (const Key& key : placement_keys(description)) {
    names.push_back(placement_key(*key.role, key.column));
  }
  for (const Parameter& parameter : common_parameters()) {
    names.push_back(parameter.name);
  }
  return names;
}

std::string placement_key(const Role& role, std::string_view column) {
  return "placement." + lower_case(Case::Placed{&role, column}.name());
}

std::vector<Key> placement_keys(const Description& description) {
  std::vector<Key> keys;
  for (const Role& role : description.roles) {
    keys.push_back({.kind = Key::Kind::role, .description = &description, .role = &role});
    for (const std::string& column : role.columns) {
      keys.push_back(
          {.kind = Key::Kind::column, .description = &description, .role = &role, .column = column});
    }
  }
  return keys;
}

std::vector<Field> flatten(const std::vector<Field>& fields) {
  std::vector<Field> flat;
  for (const Field& field : fields) {
    if (holds_user_names(field.key) && !field.is_map()) {
      field.refuse("expected a map from names to values");
    }
    const bool places = field.key == "placement" || field.key.starts_with("placement.");
    if ((!places && !holds_user_names(field.key)) || !field.is_map()) {
      flat.push_back(field);
      continue;
    }
    if (places && field.value->fields.empty()) {
      field.refuse(field.key == "placement" ? "names no role" : "names no column");
    }
    std::vector<Field> members;
    for (const Field& member : field.value->fields) {
      members.push_back(member.under(field.key + '.' + member.key));
    }
    for (const Field& named : places ? flatten(members) : members) {
      // A map under the same key places that role's columns, and repeats nothing.
      const auto repeats = [&](const Field& other) {
        return other.key == named.key && !(places && other.is_map());
      };
      if (std::ranges::any_of(fields, repeats) || std::ranges::count(flat, named.key, &Field::key) != 0) {
        named.refuse(fmt::format("repeated key; it is set both inside `{}` and beside it", field.key));
      }
      flat.push_back(named);
    }
  }
  for (const Field& field : flat) {
    if (field.key.starts_with("defines.") && !is_identifier(field.key.substr(field.key.find('.') + 1))) {
      field.refuse("a define's name is letters, digits and underscores, and starts with no digit");
    }
  }
  return flat;
}

}  // namespace opsweep::reader
