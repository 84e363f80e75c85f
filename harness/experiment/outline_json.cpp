#include <nlohmann/json.hpp>

#include "harness/experiment/outline.hpp"

namespace opsweep::reader {
namespace {

/// Ordered, since the order of the keys is the order of the cases.
using Json = nlohmann::ordered_json;

Json text_json(const Field& field) {
  Json text = field.scalar();
  try {
    static_cast<void>(text.dump());
  } catch (const Json::type_error&) {
    field.refuse("not valid UTF-8; save the file with that encoding");
  }
  return text;
}

/// Scalars keep their spelling: `64` becomes a number, while `2^6` and `0100` stay text.
Json value_json(const Field& field) {
  if (field.is_list()) {
    Json list = Json::array();
    for (const Field& item : field.items()) {
      list.push_back(value_json(item));
    }
    return list;
  }
  if (field.is_map()) {
    Json map = Json::object();
    for (const Field& member : field.value->fields) {
      map[member.key] = value_json(member);
    }
    return map;
  }
  Json number = Json::parse(field.scalar(), nullptr, false);
  return number.is_number() && number.dump() == field.scalar() ? number : text_json(field);
}

Json benchmark_json(const Benchmark& benchmark) {
  Json json = Json::object();
  if (benchmark.name) {
    json["name"] = text_json(*benchmark.name);
  }
  json["operator"] = benchmark.description->name;
  for (const Axis& axis : benchmark.axes) {
    json[axis.field.key] = value_json(axis.field);
  }
  for (const std::vector<Field>& group : benchmark.together) {
    Json& keys = json["together"].emplace_back();
    for (const Field& member : group) {
      keys.push_back(member.scalar());
    }
  }
  for (const Field& entry : benchmark.exclude) {
    json["exclude"].push_back(value_json(entry));
  }
  return json;
}

}  // namespace

std::string to_json(const Outline& outline) {
  Json json = Json::object();
  for (const Axis& axis : outline.common) {
    json[axis.field.key] = value_json(axis.field);
  }
  for (const Benchmark& benchmark : outline.benchmarks) {
    json["benchmarks"].push_back(benchmark_json(benchmark));
  }
  // Indented, because a list such as [1,100] would read back as ambiguous.
  return json.dump(1);
}

}  // namespace opsweep::reader
