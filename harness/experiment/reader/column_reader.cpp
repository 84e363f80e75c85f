#include "harness/experiment/reader/column_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <system_error>

#include "harness/core/nearest_word.hpp"
#include "harness/experiment/reader/axis.hpp"
#include "harness/module/read_module.hpp"
#include "harness/relation/imported_schema.hpp"
#include "harness/yaml/list_commas.hpp"
#include "harness/yaml/number.hpp"

namespace opsweep::reader {
namespace {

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

/// A column needs no schema, so a columns.json that is someone else's is passed over.
ColumnSource read_npy_with_type(const std::filesystem::path& file) {
  ColumnSource column = ColumnSource::from_npy(file);
  try {
    column.type = ImportedSchema::of_folder(file.parent_path()).columns[file.stem()].type;
  } catch (const InputError&) {
    column.type = {};
  }
  return column;
}

}  // namespace

bool names_npy_file(const Field& field) {
  return field.is_scalar() && lower_case(field.scalar()).ends_with(".npy");
}

std::shared_ptr<const ColumnSource> ColumnReader::read(const Field& field) {
  std::shared_ptr<const ColumnSource>& column = by_node_[field.value];
  if (column == nullptr) {
    column = std::make_shared<const ColumnSource>(field.is_map() ? read_map(field) : read_file(field, {}));
  }
  return column;
}

std::shared_ptr<const TableSource> ColumnReader::read_table(const Field& path,
                                                            const std::vector<std::string>& names) {
  const std::string& written = path.scalar();
  TableSource table = path.blame([&] { return TableSource::from_folder(locate_(written), names); });
  table.label = written;
  paths_[path.value] = file_read(table);
  return std::make_shared<const TableSource>(std::move(table));
}

TypedColumn ColumnReader::read_typed(const Field& path, const std::optional<ElementType>& type) {
  if (!names_npy_file(path)) {
    return {*type, read_file(path, {type->bytes})};
  }
  TypedColumn column = path.blame([&] { return TypedColumn::from_npy(locate_(path.scalar())); });
  if (type && column.type != *type) {
    path.refuse(fmt::format("the file holds {}, not {}", column.type.name, type->name));
  }
  column.bits.label = path.scalar();
  paths_[path.value] = file_read(column.bits);
  return column;
}

void ColumnReader::read_include(const std::optional<Field>& folders) {
  include_folders_.clear();
  for (const Field& item : folders ? folders->items() : std::vector<Field>()) {
    const std::filesystem::path folder = std::filesystem::absolute(locate_(item.scalar()));
    if (std::error_code absent; !std::filesystem::is_directory(folder, absent))
      item.refuse(fmt::format("there is no folder {}", folder.string()));
    include_folders_.push_back(folder);
    paths_[item.value] = {.label = item.scalar(), .path = folder, .kind = FileRead::Kind::include_folder};
  }
}

ModuleFile ColumnReader::read_module(const Field& path) {
  ModuleFile module;
  module.label = path.scalar();
  module.file = std::filesystem::absolute(locate_(module.label));
  module.include_folders = include_folders_;
  module.content_hash = path.blame([&] { return hash_of_module(module.file, include_folders_); });
  paths_[path.value] = file_read(module);
  return module;
}

Source ColumnReader::read_source(const Field& path, const Parameter& parameter) {
  const std::string& written = path.scalar();
  Source source = path.blame([&] {
    return parameter.kind == ValueKind::plan ? find_plan(written, locate_, parameter.words, read_sql_)
                                             : find_tables(written, locate_);
  });
  if (!source.path.empty()) paths_[path.value] = {source.label, source.path};
  return source;
}

ColumnSource ColumnReader::read_map(const Field& field) {
  field.allow_keys({"values", "file", "type", "skip_bytes"}, "a column");
  const Field* values = field.find("values");
  const Field* file = field.find("file");
  const Field* type = field.find("type");
  const Field* skip = field.find("skip_bytes");
  if (values != nullptr && field.value->fields.size() == 1) {
    return read_inline(values->under(field.key));
  }
  if (values != nullptr || file == nullptr) {
    field.refuse("a column is PATH.npy, {file: PATH, type: i32} or {values: [3, 1, 4]}");
  }
  if (type == nullptr) {
    if (skip != nullptr) skip->refuse("it is for a raw file, which needs a `type` too");
    return read_file(file->under(field.key), {});
  }
  const std::size_t choice = type->choose({"i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"}, "type");
  RawFormat format{.value_bytes = 1 << choice % 4, .is_unsigned = choice >= 4};
  if (skip != nullptr) format.skip_bytes = std::get<std::int64_t>(read_number(*skip, {.name = "skip_bytes"}));
  ColumnSource column = read_file(file->under(field.key), format);
  if (const std::optional<int> header = skip == nullptr ? column.count_header_bytes() : std::nullopt) {
    warnings_.insert(
        fmt::format("{}: the first value of {} is the count of the rest. If it is a header, add "
                    "`skip_bytes: {}`; if not, `skip_bytes: 0`",
                    file->location.text(), column.label, *header));
  }
  return column;
}

ColumnSource ColumnReader::read_file(const Field& path, const RawFormat& format) {
  const std::string& written = path.scalar();
  const std::filesystem::path file = locate_(written);
  std::error_code missing;
  const std::pair identity{std::filesystem::canonical(file, missing), format};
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
                  return format == RawFormat{}
                             ? read_npy_with_type(file)
                             : ColumnSource::from_raw(file, format.value_bytes, format.is_unsigned,
                                                      format.skip_bytes);
                }))
                .first;
  }
  ColumnSource column = known->second;
  column.label = written;
  paths_[path.value] = file_read(column);
  return column;
}

}  // namespace opsweep::reader
