#include "harness/sweep/case_message.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "harness/experiment/user_names.hpp"
#include "harness/sweep/case_message_values.hpp"

namespace opsweep {

namespace {

template <class Range, class NameOf>
auto find_named(const Range& range, const std::string& name, NameOf name_of) {
  const auto found = std::ranges::find(range, name, name_of);
  if (found == range.end()) throw std::logic_error("the worker does not know " + name);
  return *found;
}

}  // namespace

Json case_message(const Case& c) {
  Json given = Json::object();
  for (const Case::Setting& setting : c.settings()) {
    if (!setting.given) continue;
    given[setting.parameter->name] = encoded(setting.value);
  }
  Json placed = Json::object();
  for (const Case::Placed& one : c.placements()) {
    if (!c.runs_on_cpu()) placed[one.name()] = one.placement.name;
  }
  Json encodings = Json::object();
  for (const Case::Encoded& one : c.encodings()) encodings[one.name()] = one.encoding;
  Json roles = Json::object();
  for (const Role& role : c.description().roles)
    roles[role.name] = {{"kind", role.kind}, {"columns", role.columns}};
  return {{"id", c.id()},
          {"benchmark", c.benchmark()},
          {"operator", c.description().name},
          {"variant", c.variant().name},
          {"given", given},
          {"roles", roles},
          {"placed", placed},
          {"encodings", encodings}};
}

Case case_from_message(const Json& message, std::span<const Description* const> operators) {
  const auto text = [&](const char* key) { return message.at(key).get<std::string>(); };
  std::vector<std::string> settings;
  for (const auto& given : message.at("given").items()) settings.push_back(given.key());
  std::vector<Role> roles;
  for (const auto& [name, role] : message.at("roles").items())
    roles.push_back({.name = name, .kind = role.at("kind"), .columns = role.at("columns")});
  Case c(extended(unowned(*find_named(operators, text("operator"), &Description::name)), settings, roles),
         text("variant"), text("benchmark"));
  for (const auto& [name, value] : message.at("given").items())
    c.set(name, decoded(value, c.description().parameter(name).kind));
  for (const auto& [role, name] : message.at("placed").items()) {
    c.place(role, find_named(placements::all, name.get<std::string>(), &Placement::name));
  }
  for (const auto& [name, encoding] : message.at("encodings").items()) c.encode(name, encoding);
  c.resolve();
  if (c.id() != text("id")) throw std::logic_error("the worker resolved the case to other settings");
  return c;
}

}  // namespace opsweep
