#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <utility>

#include "harness/data/table_source.hpp"
#include "harness/experiment/field.hpp"

namespace opsweep::reader {

/// Reads the ways to give a column, and goes through each file once however often it is named.
class ColumnReader {
 public:
  /// Relative paths start at `folder`.
  explicit ColumnReader(std::filesystem::path folder) : folder_(std::move(folder)) {}

  std::shared_ptr<const ColumnSource> read(const Field& field);
  /// The columns `names` of an imported folder.
  [[nodiscard]] std::shared_ptr<const TableSource> read_table(const Field& path,
                                                              const std::vector<std::string>& names) const;

 private:
  ColumnSource read_map(const Field& field);
  ColumnSource read_file(const Field& path, int raw_value_bytes);

  std::filesystem::path folder_;
  std::map<std::shared_ptr<const Node>, std::shared_ptr<const ColumnSource>> by_node_;
  std::map<std::pair<std::filesystem::path, int>, ColumnSource> by_file_;
};

}  // namespace opsweep::reader
