#include "harness/relation/table_source.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "harness/core/errors.hpp"

namespace opsweep {
namespace {

LogicalType type_of(const nlohmann::json& schema, const std::filesystem::path& file,
                    const std::string& name) {
  const nlohmann::json::json_pointer path("/columns/" + name + "/scale");
  if (!schema.contains(path) || !schema[path].is_number_unsigned() || schema[path] > 38) {
    throw InputError(fmt::format("{} gives no scale for {}; import that column", file.string(), name));
  }
  const int scale = schema[path];
  if (schema["columns"][name].value("kind", nlohmann::json()) == "date")
    return {LogicalType::Kind::date, scale};
  return {scale > 0 ? LogicalType::Kind::decimal : LogicalType::Kind::integer, scale};
}

}  // namespace

TableSource TableSource::from_folder(const std::filesystem::path& folder,
                                     const std::vector<std::string>& names) {
  const std::filesystem::path file = folder / "columns.json";
  if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) {
    throw InputError(fmt::format("there is no {}; name a folder that `opsweep import` wrote", file.string()));
  }
  const auto schema = nlohmann::json::parse(std::ifstream(file), nullptr, false);
  if (schema.is_discarded()) {
    throw InputError(fmt::format("{} is not valid JSON; import the table again", file.string()));
  }

  TableSource table{.label = folder.string()};
  std::string contents;
  for (const std::string& name : names) {
    const LogicalType type = type_of(schema, file, name);
    ColumnSource& column = table.columns.emplace_back(ColumnSource::from_npy(folder / (name + ".npy")));
    column.type = type;
    if (column.rows != table.columns.front().rows) {
      throw InputError(fmt::format("{} has {} rows, but {} has {}; import them together", name, column.rows,
                                   names.front(), table.columns.front().rows));
    }
    contents += fmt::format("{} {}\n", column.content_hash, type.scale);
  }
  table.content_hash = fmt::format("{:016x}", XXH3_64bits(contents.data(), contents.size()));
  return table;
}

}  // namespace opsweep
