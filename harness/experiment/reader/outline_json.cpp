#include <nlohmann/json.hpp>

#include "harness/experiment/reader/outline.hpp"

namespace opsweep::reader {
namespace {

/// Ordered, since the order of the keys is the order of the cases.
using Json = nlohmann::ordered_json;
using Texts = std::map<const Node*, std::string>;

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
Json value_json(const Field& field, const Texts& texts) {
  if (const auto replaced = texts.find(field.value.get()); replaced != texts.end()) {
    return text_json(field.showing(replaced->second));
  }
  if (field.is_list()) {
    Json list = Json::array();
    for (const Field& item : field.items()) {
      list.push_back(value_json(item, texts));
    }
    return list;
  }
  if (field.is_map()) {
    Json map = Json::object();
    for (const Field& member : field.value->fields) {
      map[member.key] = value_json(member, texts);
    }
    return map;
  }
  Json number = Json::parse(field.scalar(), nullptr, false);
  return number.is_number() && number.dump() == field.scalar() ? number : text_json(field);
}

Json benchmark_json(const Benchmark& benchmark, const Texts& texts) {
  Json json = Json::object();
  if (benchmark.name) {
    json["name"] = text_json(*benchmark.name);
  }
  json["operator"] = benchmark.description->name;
  for (const Axis& axis : benchmark.axes) {
    json[axis.field.key] = value_json(axis.field, texts);
  }
  if (benchmark.include) {
    json["include"] = value_json(*benchmark.include, texts);
  }
  for (const std::vector<Field>& group : benchmark.together) {
    Json& keys = json["together"].emplace_back();
    for (const Field& member : group) {
      keys.push_back(member.scalar());
    }
  }
  for (const Field& entry : benchmark.exclude) {
    json["exclude"].push_back(value_json(entry, texts));
  }
  return json;
}

}  // namespace

std::string to_json(const Outline& outline, const Texts& texts) {
  Json json = Json::object();
  for (const Axis& axis : outline.common) {
    json[axis.field.key] = value_json(axis.field, texts);
  }
  for (const Benchmark& benchmark : outline.benchmarks) {
    json["benchmarks"].push_back(benchmark_json(benchmark, texts));
  }
  // Indented, because a list such as [1,100] would read back as ambiguous.
  return json.dump(1);
}

}  // namespace opsweep::reader
