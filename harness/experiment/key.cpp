#include "harness/experiment/key.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/experiment/nearest_word.hpp"
#include "harness/experiment/own_names.hpp"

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

std::string role_key(const Role& role) { return "placement." + lower_case(role.name); }

std::vector<Field> flatten(const std::vector<Field>& fields) {
  std::vector<Field> flat;
  for (const Field& field : fields) {
    if (holds_own_names(field.key) && !field.is_map()) {
      field.refuse("expected a map from names to values");
    }
    if ((field.key != "placement" && !holds_own_names(field.key)) || !field.is_map()) {
      flat.push_back(field);
      continue;
    }
    if (field.key == "placement" && field.value->fields.empty()) {
      field.refuse("names no role");
    }
    for (const Field& member : field.value->fields) {
      const Field& named = flat.emplace_back(member.under(field.key + '.' + member.key));
      if (std::ranges::find(fields, named.key, &Field::key) != fields.end()) {
        named.refuse(fmt::format("repeated key; it is set both inside `{}` and beside it", field.key));
      }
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
