#include "harness/data/table_source.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "harness/data/input_error.hpp"

namespace opsweep {
namespace {

int scale_of(const nlohmann::json& catalogue, const std::filesystem::path& file, const std::string& name) {
  const nlohmann::json::json_pointer path("/columns/" + name + "/scale");
  if (!catalogue.contains(path) || !catalogue[path].is_number_unsigned() || catalogue[path] > 38) {
    throw InputError(fmt::format("{} gives no scale for {}; import that column", file.string(), name));
  }
  return catalogue[path];
}

}  // namespace

TableSource TableSource::from_folder(const std::filesystem::path& folder,
                                     const std::vector<std::string>& names) {
  const std::filesystem::path file = folder / "columns.json";
  if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) {
    throw InputError(fmt::format("there is no {}; name a folder that `opsweep import` wrote", file.string()));
  }
  const auto catalogue = nlohmann::json::parse(std::ifstream(file), nullptr, false);
  if (catalogue.is_discarded()) {
    throw InputError(fmt::format("{} is not valid JSON; import the table again", file.string()));
  }

  TableSource table{.label = folder.string()};
  std::string contents;
  for (const std::string& name : names) {
    table.scales.push_back(scale_of(catalogue, file, name));
    const ColumnSource& column = table.columns.emplace_back(ColumnSource::from_npy(folder / (name + ".npy")));
    if (column.rows != table.columns.front().rows) {
      throw InputError(fmt::format("{} has {} rows, but {} has {}; import them together", name, column.rows,
                                   names.front(), table.columns.front().rows));
    }
    contents += fmt::format("{} {}\n", column.content_hash, table.scales.back());
  }
  table.content_hash = fmt::format("{:016x}", XXH3_64bits(contents.data(), contents.size()));
  return table;
}

}  // namespace opsweep
