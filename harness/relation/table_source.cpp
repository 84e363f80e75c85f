#include "harness/relation/table_source.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include "harness/core/errors.hpp"
#include "harness/relation/imported_schema.hpp"

namespace opsweep {

TableSource TableSource::from_folder(const std::filesystem::path& folder,
                                     const std::vector<std::string>& names) {
  const ImportedSchema schema = ImportedSchema::of_folder(folder);
  TableSource table{.label = folder.string()};
  std::string contents;
  for (const std::string& name : names) {
    if (!schema.columns.contains(name)) {
      throw InputError(fmt::format("{} gives no scale for {}; import that column",
                                   (folder / ImportedSchema::kFileName).string(), name));
    }
    const LogicalType type = schema.columns.at(name).type;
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
