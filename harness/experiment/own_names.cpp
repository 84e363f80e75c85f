#include "harness/experiment/own_names.hpp"

#include <algorithm>
#include <map>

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

const Description& extended(const Description& description, const std::vector<std::string>& settings,
                            const std::vector<Role>& roles) {
  std::vector<Parameter> new_parameters;
  std::vector<Role> new_roles;
  std::vector<std::string> additions;
  for (const std::string& setting : settings) {
    if (const Parameter* pattern = pattern_of(description, setting)) {
      new_parameters.emplace_back(*pattern).name = setting;
      additions.push_back(setting);
    }
  }
  for (const Role& role : roles) {
    if (std::ranges::count(description.roles, role.name, &Role::name) != 0) continue;
    new_roles.push_back(role);
    additions.push_back((role.is_input ? "input " : "output ") + role.name);
  }
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): descriptions outlive their cases.
  if (additions.empty()) return description;

  static std::map<std::pair<const Description*, std::vector<std::string>>, Description> made;
  const auto [found, is_new] = made.try_emplace({&description, additions}, description);
  Description& longer = found->second;
  if (!is_new) return longer;
  for (const Parameter& parameter : new_parameters) {
    const std::string& pattern = pattern_of(description, parameter.name)->name;
    longer.parameters.insert(std::ranges::find(longer.parameters, pattern, &Parameter::name), parameter);
  }
  longer.roles.insert(longer.roles.end(), new_roles.begin(), new_roles.end());
  return longer;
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

bool is_identifier(std::string_view name) {
  constexpr std::string_view kAllowed = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  return !name.empty() && name.find_first_not_of(kAllowed) == std::string_view::npos &&
         (name.front() < '0' || name.front() > '9');
}

}  // namespace opsweep
