#include "harness/experiment/user_names.hpp"

#include <algorithm>

#include "harness/core/identifier.hpp"
#include "harness/core/nearest_word.hpp"

namespace opsweep {
namespace {

/// Null if the description has the setting already, or no pattern for it.
const Parameter* pattern_of(const Description& description, const std::string& setting) {
  const auto& all = description.parameters;
  const std::size_t dot = setting.find('.');
  if (dot == std::string::npos || std::ranges::count(all, setting, &Parameter::name) != 0) return nullptr;
  const auto pattern = std::ranges::find(all, setting.substr(0, dot) + ".NAME", &Parameter::name);
  return pattern == all.end() ? nullptr : &*pattern;
}

}  // namespace

std::shared_ptr<const Description> extended(std::shared_ptr<const Description> description,
                                            const std::vector<std::string>& settings,
                                            const std::vector<Role>& roles) {
  std::shared_ptr<Description> copy;
  const auto longer = [&]() -> Description& {
    if (!copy) description = copy = std::make_shared<Description>(*description);
    return *copy;
  };
  for (const std::string& setting : settings) {
    const Parameter* pattern = pattern_of(*description, setting);
    if (pattern == nullptr) continue;
    Parameter named = *pattern;
    named.name = setting;
    const auto position = pattern - description->parameters.data();
    std::vector<Parameter>& parameters = longer().parameters;
    parameters.insert(parameters.begin() + position, std::move(named));
  }
  for (const Role& role : roles) {
    const auto known = std::ranges::find(description->roles, role.name, &Role::name);
    if (known == description->roles.end()) {
      longer().roles.push_back(role);
      continue;
    }
    const auto index = known - description->roles.begin();
    for (const std::string& column : role.columns) {
      if (std::ranges::count(description->roles[index].columns, column) == 0)
        longer().roles[index].columns.push_back(column);
    }
  }
  return description;
}

std::shared_ptr<const Description> with_buffers(const std::shared_ptr<const Description>& description,
                                                const std::vector<std::string>& keys) {
  if (std::ranges::none_of(description->variants, &Variant::is_module)) return description;
  constexpr std::string_view kPrefix = "placement.";
  std::vector<Role> buffers;
  for (const std::string& key : keys) {
    const std::string name = key.starts_with(kPrefix) ? key.substr(kPrefix.size()) : "";
    const auto has_it = [&](const Role& role) { return lower_case(role.name) == name; };
    if (is_identifier(name) && std::ranges::none_of(description->roles, has_it))
      buffers.push_back({.name = name, .kind = Role::scratch, .is_buffer = true});
  }
  return extended(description, {}, buffers);
}

std::vector<std::pair<std::string, const Value*>> settings_of_family(const Case& c, std::string_view family) {
  const std::string prefix = std::string(family) + '.';
  std::vector<std::pair<std::string, const Value*>> members;
  for (const Case::Setting& setting : c.settings()) {
    const std::string& name = setting.parameter->name;
    if (name.starts_with(prefix)) members.emplace_back(name.substr(prefix.size()), &setting.value);
  }
  return members;
}

}  // namespace opsweep
