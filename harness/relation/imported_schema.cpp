#include "harness/relation/imported_schema.hpp"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "harness/core/errors.hpp"

namespace opsweep {
namespace {

LogicalType type_of(const nlohmann::json& entry) {
  using Kind = LogicalType::Kind;
  const int scale = entry["scale"];
  const nlohmann::json kind = entry.value("kind", nlohmann::json());
  if (kind == "date") return {Kind::date, scale};
  if (kind == "timestamp") return {Kind::timestamp, entry.value("unit", nlohmann::json()) == "ns" ? 9 : 6};
  if (kind == "text") return {Kind::text};
  return {scale > 0 ? Kind::decimal : Kind::integer, scale};
}

}  // namespace

ImportedSchema ImportedSchema::of_folder(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / kFileName;
  if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) {
    throw InputError(fmt::format("there is no {}; name a folder that `opsweep import` wrote", file.string()));
  }
  const auto json = nlohmann::json::parse(std::ifstream(file), nullptr, false);
  if (json.is_discarded()) {
    throw InputError(fmt::format("{} is not valid JSON; import the table again", file.string()));
  }
  ImportedSchema schema;
  if (!json.contains("columns")) return schema;
  for (const auto& [name, entry] : json["columns"].items()) {
    if (!entry.contains("scale") || !entry["scale"].is_number_unsigned() || entry["scale"] > 38) continue;
    Entry& column = schema.columns[name] = {type_of(entry)};
    if (entry.value("rows", nlohmann::json()).is_number_unsigned()) column.rows = entry["rows"];
    if (entry.value("dictionary", nlohmann::json()).is_string()) column.dictionary = entry["dictionary"];
  }
  return schema;
}

}  // namespace opsweep
