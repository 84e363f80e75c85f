#include "harness/experiment/reader/key.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "harness/core/identifier.hpp"
#include "harness/core/nearest_word.hpp"
#include "harness/experiment/user_names.hpp"

namespace opsweep::reader {
namespace {

constexpr std::array kAspectNames{"placement", "encoding"};

std::optional<Key::Aspect> aspect_named(std::string_view name) {
  const auto* found = std::ranges::find(kAspectNames, name);
  if (found == kAspectNames.end()) return std::nullopt;
  return static_cast<Key::Aspect>(found - kAspectNames.begin());
}

}  // namespace

std::string Key::name() const {
  const std::string family = kAspectNames.at(static_cast<int>(aspect));
  return role == nullptr ? family : family + '.' + lower_case(part_name(*role, column));
}

std::optional<Key> Key::whole() const {
  if (role == nullptr || role->kind != Role::input) return std::nullopt;
  if (kind == Kind::role) return Key{.kind = Kind::inputs, .description = description, .aspect = aspect};
  return Key{.kind = Kind::role, .description = description, .role = role, .aspect = aspect};
}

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
  if (const auto aspect = aspect_named(name)) {
    return Key{.kind = Key::Kind::inputs, .description = &description, .aspect = *aspect};
  }
  for (const Parameter& parameter : description.parameters) {
    if (name == parameter.name) {
      return Key{.kind = Key::Kind::parameter, .description = &description, .parameter = &parameter};
    }
  }
  for (const Key& key : part_keys(description)) {
    if (name == key.name()) {
      return key;
    }
  }
  return find_common_key(name);
}

std::vector<std::string> key_names(const Description& description) {
  std::vector<std::string> names = names_of(description.parameters);
  names.insert(names.end(), {"variant", "placement", "encoding"});
  for (const Key& key : part_keys(description)) {
    names.push_back(key.name());
  }
  for (const Parameter& parameter : common_parameters()) {
    names.push_back(parameter.name);
  }
  return names;
}

std::vector<Key> part_keys(const Description& description) {
  std::vector<Key> keys;
  for (const Key::Aspect aspect : {Key::Aspect::placement, Key::Aspect::encoding}) {
    for (const Role& role : description.roles) {
      if (aspect == Key::Aspect::encoding && role.kind != Role::input) continue;
      keys.push_back({Key::Kind::role, &description, &role, nullptr, {}, aspect});
      for (const std::string& column : role.columns)
        keys.push_back({Key::Kind::column, &description, &role, nullptr, column, aspect});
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
    const bool places = aspect_named(field.key.substr(0, field.key.find('.'))).has_value();
    if ((!places && !holds_user_names(field.key)) || !field.is_map()) {
      flat.push_back(field);
      continue;
    }
    if (places && field.value->fields.empty()) {
      field.refuse(aspect_named(field.key) ? "names no role" : "names no column");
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
