#include "harness/sweep/case_message.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace opsweep {
namespace {

using Column = std::shared_ptr<const ColumnSource>;

Json encoded(const Column& column) {
  return {{"values", column->values},
          {"file", column->file.string()},
          {"label", column->label},
          {"rows", column->rows},
          {"data_offset", column->data_offset},
          {"file_value_bytes", column->file_value_bytes},
          {"content_hash", column->content_hash}};
}

Json encoded(const auto& scalar) { return scalar; }

Value decoded(const Json& json) {
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  auto column = std::make_shared<ColumnSource>();
  json.at("values").get_to(column->values);
  column->file = json.at("file").get<std::string>();
  json.at("label").get_to(column->label);
  json.at("rows").get_to(column->rows);
  json.at("data_offset").get_to(column->data_offset);
  json.at("file_value_bytes").get_to(column->file_value_bytes);
  json.at("content_hash").get_to(column->content_hash);
  return column;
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
