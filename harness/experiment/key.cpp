#include "harness/experiment/key.hpp"

#include <algorithm>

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
  for (const Role& role : description.roles) {
    if (name == role_key(role)) {
      return Key{.kind = Key::Kind::role, .description = &description, .role = &role};
    }
  }
  return find_common_key(name);
}

std::vector<std::string> key_names(const Description& description) {
  std::vector<std::string> names = names_of(description.parameters);
  names.insert(names.end(), {"variant", "placement"});
  for (const Role& role : description.roles) {
    names.push_back(role_key(role));
  }
  for (const Parameter& parameter : common_parameters()) {
    names.push_back(parameter.name);
  }
  return names;
}

std::string role_key(const Role& role) { return "placement." + role.name; }

std::vector<Field> flatten_placement(const std::vector<Field>& fields) {
  std::vector<Field> flat;
  for (const Field& field : fields) {
    if (field.key != "placement" || !field.is_map()) {
      flat.push_back(field);
      continue;
    }
    if (field.value->fields.empty()) {
      field.refuse("names no role");
    }
    for (Field role : field.value->fields) {
      role.key = "placement." + role.key;
      if (std::ranges::find(fields, role.key, &Field::key) != fields.end()) {
        role.refuse("repeated key; the role is placed both inside `placement` and beside it");
      }
      flat.push_back(std::move(role));
    }
  }
  return flat;
}

}  // namespace opsweep::reader
