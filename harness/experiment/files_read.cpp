#include "harness/experiment/files_read.hpp"

namespace opsweep {
namespace {

using Files = std::vector<FileRead>;

void add(Files& files, const ColumnSource& column) {
  if (!column.file.empty()) files.push_back({column.label, column.file, column.content_hash});
}

void add(Files& files, const TableSource& table) {
  files.push_back({table.label, table.columns.front().file.parent_path(), table.content_hash});
}

}  // namespace

Files files_read(const Case& c) {
  Files files;
  for (const Case::Setting& setting : c.settings()) {
    if (const auto* column = std::get_if<std::shared_ptr<const ColumnSource>>(&setting.value))
      add(files, **column);
    if (const auto* table = std::get_if<std::shared_ptr<const TableSource>>(&setting.value))
      add(files, **table);
  }
  return files;
}

}  // namespace opsweep
