#include "harness/sweep/case_message.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace opsweep {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColumnSource, values, file, label, rows, data_offset, file_value_bytes,
                                   content_hash)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TableSource, columns, scales, label, content_hash)

namespace {

using Column = std::shared_ptr<const ColumnSource>;
using Table = std::shared_ptr<const TableSource>;

Json encoded(const Column& column) { return nlohmann::json(*column); }
Json encoded(const Table& table) { return nlohmann::json(*table); }
Json encoded(const std::shared_ptr<const Compound>& /*compound*/) {
  throw std::logic_error("no operator takes such a value");
}
Json encoded(const auto& scalar) { return scalar; }

Value decoded(const Json& json) {
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  if (json.contains("columns"))
    return std::make_shared<const TableSource>(nlohmann::json(json).get<TableSource>());
  return std::make_shared<const ColumnSource>(nlohmann::json(json).get<ColumnSource>());
}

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
    given[setting.parameter->name] =
        std::visit([](const auto& value) { return encoded(value); }, setting.value);
  }
  Json placed = Json::object();
  for (const auto& [role, placement] : c.placements()) {
    if (!c.runs_on_cpu()) placed[role->name] = placement.name;
  }
  return {{"id", c.id()},
          {"benchmark", c.benchmark()},
          {"operator", c.description().name},
          {"variant", c.variant()},
          {"given", given},
          {"placed", placed}};
}

Case case_from_message(const Json& message, std::span<const Description* const> operators) {
  const auto text = [&](const char* key) { return message.at(key).get<std::string>(); };
  Case c(*find_named(operators, text("operator"), &Description::name), text("variant"), text("benchmark"));
  for (const auto& [name, value] : message.at("given").items()) c.set(name, decoded(value));
  for (const auto& [role, name] : message.at("placed").items()) {
    c.place(role, find_named(placements::all, name.get<std::string>(), &Placement::name));
  }
  c.resolve();
  if (c.id() != text("id")) throw std::logic_error("the worker resolved the case to other settings");
  return c;
}

}  // namespace opsweep
