#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "harness/experiment/files_read.hpp"
#include "harness/relation/column.hpp"

namespace opsweep::query {

/// Distinct strings in the order of their bytes. A text column holds positions in one.
using Dictionary = std::shared_ptr<const std::vector<std::string>>;

struct StoredColumn {
  Column column;  ///< It has its name, type and statistics.
  Dictionary dictionary{};
  /// For an imported column, whose label starts at the folder of tables. The hash covers its type too.
  std::optional<FileRead> file{};
  std::shared_ptr<const ColumnSource> source{};  ///< Keeps alive what `column` refers to.
};

class Table {
 public:
  using Loader = std::function<StoredColumn()>;

  Table(std::string name, u64 rows) : name_(std::move(name)), rows_(rows) {}

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] u64 rows() const { return rows_; }
  [[nodiscard]] const std::vector<std::string>& column_names() const { return names_; }
  [[nodiscard]] bool has(const std::string& column) const;
  /// Ignores letter case. A column is read when it is first asked for, which may throw InputError.
  [[nodiscard]] const StoredColumn& column(const std::string& name) const;

  void add(const std::string& name, Loader load);

 private:
  struct Entry {
    std::string name;
    Loader load;
    mutable std::optional<StoredColumn> loaded{};
  };

  std::string name_;
  u64 rows_;
  std::vector<std::string> names_;
  std::map<std::string, Entry> entries_;  ///< By their names in lower case.
  mutable std::mutex mutex_;
};

/// The tables that queries can name.
struct Catalog {
  std::deque<Table> tables;

  /// Ignores letter case. Throws InputError.
  [[nodiscard]] const Table& table(const std::string& name) const;
};

// Each catalog is made once, and lasts as long as the process, since all cases of a sweep ask for it.

/// One table for each imported folder in `folder`. Throws InputError.
const Catalog& imported_catalog(const std::filesystem::path& folder);
const Catalog& star_schema(double scale_factor, u64 seed);

/// The bytes of the narrowest signed integer that holds both.
int bytes_for(i64 min, i64 max);

}  // namespace opsweep::query
