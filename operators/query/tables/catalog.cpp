#include "operators/query/tables/catalog.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "harness/core/content_hash.hpp"
#include "harness/core/file.hpp"
#include "harness/core/nearest_word.hpp"
#include "harness/relation/imported_schema.hpp"

namespace opsweep::query {
namespace {

namespace fs = std::filesystem;

Dictionary read_dictionary(const std::string& json, const Column& codes) {
  const auto array = nlohmann::json::parse(json, nullptr, false);
  std::vector<std::string> words;
  if (array.is_array() && std::all_of(array.begin(), array.end(), std::mem_fn(&nlohmann::json::is_string)))
    array.get_to(words);
  const bool has_all_codes = codes.statistics->min >= 0 && std::cmp_less(codes.statistics->max, words.size());
  if ((codes.rows() != 0 && !has_all_codes) ||
      std::ranges::adjacent_find(words, std::greater_equal{}) != words.end())
    throw InputError(
        fmt::format("the dictionary of {} is missing or damaged; import it again", codes.source()->label));
  return std::make_shared<const std::vector<std::string>>(std::move(words));
}

StoredColumn read_column(const fs::path& folder, const std::string& name,
                         const ImportedSchema::Entry& entry) {
  const auto source = std::make_shared<ColumnSource>(ColumnSource::from_npy(folder / (name + ".npy")));
  source->type = entry.type;
  source->check_fits(source->file_value_bytes);
  StoredColumn stored{.column = Column(*source, source->file_value_bytes), .source = source};
  stored.column.statistics = source->statistics();

  std::string words;
  if (entry.type.kind == LogicalType::Kind::text) {
    if (const fs::path file = folder / entry.dictionary; fs::is_regular_file(file)) words = read_file(file);
    stored.dictionary = read_dictionary(words, stored.column);
  }
  const std::string type = fmt::format("{} {}", static_cast<int>(entry.type.kind), entry.type.scale);
  stored.file = {folder.filename() / source->file.filename(), source->file,
                 hash_of_parts({source->content_hash, type, words})};
  return stored;
}

Catalog read_catalog(const fs::path& folder) {
  Catalog catalog;
  for (const fs::path& table : std::set<fs::path>(fs::directory_iterator(folder), {})) {
    if (std::error_code ignored; !fs::exists(table / ImportedSchema::kFileName, ignored)) continue;
    const ImportedSchema schema = ImportedSchema::of_folder(table);
    if (schema.columns.empty()) continue;
    Table& added = catalog.tables.emplace_back(table.filename(), schema.columns.begin()->second.rows);
    for (const auto& column : schema.columns)
      added.add(column.first, [=] { return read_column(table, column.first, column.second); });
  }
  if (catalog.tables.empty()) {
    throw InputError(fs::exists(folder / ImportedSchema::kFileName)
                         ? "this is one table; name the folder above it"
                         : "it holds no table; write each with `opsweep import FILE -o FOLDER/TABLE`");
  }
  return catalog;
}

}  // namespace

bool Table::has(const std::string& column) const { return entries_.contains(lower_case(column)); }

const StoredColumn& Table::column(const std::string& name) const {
  const Entry& entry = entries_.at(lower_case(name));
  const std::scoped_lock lock(mutex_);
  if (!entry.loaded) {
    StoredColumn stored = entry.load();
    if (stored.column.rows() != rows_) {
      throw InputError(fmt::format("{0}.{1} has {2} rows, but {0}.{3} has {4}; import them together", name_,
                                   entry.name, stored.column.rows(), names_.front(), rows_));
    }
    stored.column.name = entry.name;
    entry.loaded = std::move(stored);
  }
  return *entry.loaded;
}

void Table::add(const std::string& name, Loader load) {
  if (entries_.try_emplace(lower_case(name), Entry{name, std::move(load)}).second) names_.push_back(name);
}

const Table& Catalog::table(const std::string& name) const {
  std::vector<std::string> names;
  for (const Table& table : tables) {
    if (lower_case(table.name()) == lower_case(name)) return table;
    names.push_back(table.name());
  }
  throw InputError(fmt::format("there is no table `{}`; {}", name, suggest(name, names)));
}

const Catalog& imported_catalog(const fs::path& folder) {
  static std::mutex mutex;
  static std::map<fs::path, Catalog> catalogs;
  const std::scoped_lock lock(mutex);
  if (!catalogs.contains(folder)) catalogs.emplace(folder, read_catalog(folder));
  return catalogs.at(folder);
}

int bytes_for(i64 min, i64 max) {
  int bytes = 1;
  while (bytes < 8 && (min < -(i64{1} << (8 * bytes - 1)) || max >= i64{1} << (8 * bytes - 1))) bytes *= 2;
  return bytes;
}

}  // namespace opsweep::query
