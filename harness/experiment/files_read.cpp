#include "harness/experiment/files_read.hpp"

#include "harness/experiment/kernel_values.hpp"
#include "harness/experiment/source.hpp"
#include "harness/relation/imported_schema.hpp"

namespace opsweep {
namespace {

using Files = std::vector<FileRead>;

void add(Files& files, const ColumnSource& column) {
  if (!column.file.empty()) files.push_back(file_read(column));
}

void add(Files& files, const Compound& value) {
  if (const auto* module = dynamic_cast<const ModuleFile*>(&value)) {
    files.push_back(file_read(*module));
  } else if (const auto* source = dynamic_cast<const Source*>(&value)) {
    files.insert(files.end(), source->data.begin(), source->data.end());
  } else if (const auto* array = dynamic_cast<const Array*>(&value)) {
    add(files, array->items.bits);
  } else if (const auto* binding = dynamic_cast<const KernelBinding*>(&value)) {
    for (const BufferBinding& buffer : binding->buffers) {
      if (buffer.given) add(files, *buffer.given);
    }
  } else {
    for (const Expectation& output : dynamic_cast<const Expectations&>(value).outputs) {
      if (output.values) add(files, *output.values);
      if (output.module) add(files, *output.module);
    }
  }
}

}  // namespace

FileRead file_read(const ColumnSource& column) {
  FileRead file{column.label, column.file, column.content_hash};
  if (column.type.kind != LogicalType::Kind::integer)
    file.schema = column.file.parent_path() / ImportedSchema::kFileName;
  return file;
}

FileRead file_read(const TableSource& table) {
  return {table.label, table.columns.front().file.parent_path(), table.content_hash};
}

FileRead file_read(const ModuleFile& module) {
  return {module.label, module.file, module.content_hash, FileRead::Kind::module, module.include_folders};
}

Files files_read(const Case& c) {
  Files files;
  for (const Case::Setting& setting : c.settings()) {
    if (const auto* column = std::get_if<std::shared_ptr<const ColumnSource>>(&setting.value))
      add(files, **column);
    if (const auto* table = std::get_if<std::shared_ptr<const TableSource>>(&setting.value))
      files.push_back(file_read(**table));
    if (const auto* compound = std::get_if<std::shared_ptr<const Compound>>(&setting.value))
      add(files, **compound);
  }
  return files;
}

}  // namespace opsweep
