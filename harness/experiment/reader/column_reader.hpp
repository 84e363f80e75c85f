#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <utility>

#include "harness/experiment/files_read.hpp"
#include "harness/experiment/kernel_values.hpp"
#include "harness/experiment/source.hpp"
#include "harness/relation/table_source.hpp"
#include "harness/yaml/field.hpp"

namespace opsweep::reader {

/// Reads the ways to give a column, and the other files that an experiment names. It goes through a column's
/// file once however often it is named.
class ColumnReader {
 public:
  ColumnReader(Locator locate, SqlReader read_sql)
      : locate_(std::move(locate)), read_sql_(std::move(read_sql)) {}

  std::shared_ptr<const ColumnSource> read(const Field& field);
  /// The columns `names` of an imported folder.
  std::shared_ptr<const TableSource> read_table(const Field& path, const std::vector<std::string>& names);
  /// A .npy file, which must be of the `type` if there is one, or raw values of it.
  TypedColumn read_typed(const Field& path, const std::optional<ElementType>& type);
  /// Sets the folders of headers for the modules that are read from now on.
  void read_include(const std::optional<Field>& folders);
  ModuleFile read_module(const Field& path);
  /// For a parameter of the kind `plan` or `tables`.
  Source read_source(const Field& path, const Parameter& parameter);

  using Paths = std::map<std::shared_ptr<const Node>, FileRead>;
  /// Every value so far that named a file.
  [[nodiscard]] const Paths& paths() const { return paths_; }

  /// About files that were read as they were given, but perhaps not as they were meant.
  [[nodiscard]] const std::set<std::string>& warnings() const { return warnings_; }

 private:
  /// A .npy file has the default, since its header says all this.
  struct RawFormat {
    int value_bytes = 0;
    bool is_unsigned = false;
    std::uint64_t skip_bytes = 0;

    auto operator<=>(const RawFormat&) const = default;
  };

  ColumnSource read_map(const Field& field);
  ColumnSource read_file(const Field& path, const RawFormat& format);

  Locator locate_;
  SqlReader read_sql_;
  std::map<std::shared_ptr<const Node>, std::shared_ptr<const ColumnSource>> by_node_;
  std::map<std::pair<std::filesystem::path, RawFormat>, ColumnSource> by_file_;
  std::vector<std::filesystem::path> include_folders_;
  Paths paths_;
  std::set<std::string> warnings_;
};

bool names_npy_file(const Field& field);

}  // namespace opsweep::reader
