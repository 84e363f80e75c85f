#include "harness/experiment/reader/column_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <system_error>

#include "harness/core/nearest_word.hpp"
#include "harness/module/read_module.hpp"
#include "harness/yaml/list_commas.hpp"
#include "harness/yaml/number.hpp"

namespace opsweep::reader {
namespace {

/// In place of a width: the file is .npy, and its header has the width.
constexpr int not_raw = 0;

ColumnSource read_inline(const Field& list) {
  if (!list.is_list()) {
    list.refuse("`values` takes a list, such as {values: [3, 1, 4]}");
  }
  refuse_ambiguous_commas(list, false);
  std::vector<std::int64_t> values;
  values.reserve(list.value->items.size());
  for (std::size_t i = 0; i < list.value->items.size(); ++i) {
    const Field item = list.item(i);
    const std::string& text = item.scalar();
    values.push_back(item.blame([&] { return require_integer(parse_number(text, Quantity::count)); }));
  }
  return ColumnSource::from_values(std::move(values));
}

/// Any bytes pass for raw values, so a table would be measured as if it were a column.
bool is_named_as_table(const std::filesystem::path& file) {
  constexpr std::array<std::string_view, 6> endings{".csv", ".tsv", ".tbl", ".txt", ".gz", ".parquet"};
  return std::ranges::find(endings, lower_case(file.extension().string())) != endings.end();
}

}  // namespace

bool names_npy_file(const Field& field) {
  return field.is_scalar() && lower_case(field.scalar()).ends_with(".npy");
}

std::shared_ptr<const ColumnSource> ColumnReader::read(const Field& field) {
  std::shared_ptr<const ColumnSource>& column = by_node_[field.value];
  if (column == nullptr) {
    column =
        std::make_shared<const ColumnSource>(field.is_map() ? read_map(field) : read_file(field, not_raw));
  }
  return column;
}

std::shared_ptr<const TableSource> ColumnReader::read_table(const Field& path,
                                                            const std::vector<std::string>& names) {
  const std::string& written = path.scalar();
  TableSource table = path.blame([&] { return TableSource::from_folder(folder_ / written, names); });
  table.label = written;
  paths_[path.value] = file_read(table);
  return std::make_shared<const TableSource>(std::move(table));
}

TypedColumn ColumnReader::read_typed(const Field& path, const std::optional<ElementType>& type) {
  if (!names_npy_file(path)) {
    return {*type, read_file(path, type->bytes)};
  }
  TypedColumn column = path.blame([&] { return TypedColumn::from_npy(folder_ / path.scalar()); });
  if (type && column.type != *type) {
    path.refuse(fmt::format("the file holds {}, not {}", column.type.name, type->name));
  }
  column.bits.label = path.scalar();
  paths_[path.value] = file_read(column.bits);
  return column;
}

ModuleFile ColumnReader::read_module(const Field& path) {
  ModuleFile module;
  module.label = path.scalar();
  module.file = std::filesystem::absolute(folder_ / module.label);
  module.content_hash = path.blame([&] { return hash_of_module(module.file); });
  paths_[path.value] = file_read(module);
  return module;
}

ColumnSource ColumnReader::read_map(const Field& field) {
  field.allow_keys({"values", "file", "type"}, "a column");
  const Field* values = field.find("values");
  const Field* file = field.find("file");
  const Field* type = field.find("type");
  if (values != nullptr && file == nullptr && type == nullptr) {
    return read_inline(values->under(field.key));
  }
  if (values != nullptr || file == nullptr) {
    field.refuse("a column is PATH.npy, {file: PATH, type: i32} or {values: [3, 1, 4]}");
  }
  const int value_bytes = type == nullptr ? not_raw : 1 << type->choose({"i8", "i16", "i32", "i64"}, "type");
  return read_file(file->under(field.key), value_bytes);
}

ColumnSource ColumnReader::read_file(const Field& path, int raw_value_bytes) {
  const std::string& written = path.scalar();
  const std::filesystem::path file = folder_ / written;
  std::error_code missing;
  const std::pair identity{std::filesystem::canonical(file, missing), raw_value_bytes};
  if (missing && written.find_first_not_of("+-0123456789") == std::string::npos) {
    path.refuse("no such file; a column of numbers is written {values: [3, 1, 4]}");
  }
  if (is_named_as_table(file)) {
    path.refuse("a table is not a column; `opsweep import` makes a .npy file of each of its columns");
  }
  auto known = missing ? by_file_.end() : by_file_.find(identity);
  if (known == by_file_.end()) {
    known = by_file_
                .emplace(identity, path.blame([&] {
                  return raw_value_bytes == not_raw ? ColumnSource::from_npy(file)
                                                    : ColumnSource::from_raw(file, raw_value_bytes);
                }))
                .first;
  }
  ColumnSource column = known->second;
  column.label = written;
  paths_[path.value] = file_read(column);
  return column;
}

}  // namespace opsweep::reader
