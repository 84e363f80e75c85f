#pragma once

#include <cstddef>
#include <deque>
#include <filesystem>
#include <optional>
#include <string>
#include <unordered_map>

#include "harness/results/file.hpp"
#include "harness/results/row.hpp"

namespace opsweep {

/// The append-only record of finished cases, a line of JSON each, from which the CSV files are made.
/// A line counts once its newline is written. A later line for a case replaces an earlier one.
class Journal {
 public:
  /// Opens or creates the file, locks it for this object's life and reads it.
  /// Throws InputError if another process holds it or a line is damaged.
  explicit Journal(std::filesystem::path path);

  /// Returns once the row is on the disk.
  const Row& append(Row row);

  /// Null if the case has not finished. Rows keep their addresses.
  [[nodiscard]] const Row* find(const std::string& id) const;
  [[nodiscard]] const std::deque<Row>& rows() const { return rows_; }

 private:
  void load();
  const Row& remember(Row row);

  std::filesystem::path path_;
  Descriptor file_;
  std::deque<Row> rows_;
  std::unordered_map<std::string, Row*> by_id_;
  /// Where a line that a crash cut short begins.
  std::optional<std::size_t> torn_from_;
};

}  // namespace opsweep
