#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "harness/core/file.hpp"
#include "harness/results/row.hpp"

namespace opsweep {

/// An append-only record of finished cases, a line of JSON each. One process writes it, and any may read it.
/// A line counts once it is whole.
class Journal {
 public:
  explicit Journal(std::filesystem::path path) : path_(std::move(path)) {}

  /// The rows that have been added since the last call. Throws InputError if a line is damaged.
  std::vector<Row> read_on();

  /// Returns once the row is on the disk, with what `read_on` would give after that.
  std::vector<Row> append(const Row& row);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Of the lines read so far.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  std::vector<Row> take_whole_lines(std::string_view text);

  std::filesystem::path path_;
  std::size_t bytes_ = 0;
  std::size_t lines_ = 0;
};

enum class Lock : bool { shared, exclusive };

/// Holds the journal for as long as the descriptor is open. It gives false if the file system has no locks,
/// and throws InputError if another run is in the way.
bool hold(const Descriptor& journal, Lock lock, const std::filesystem::path& folder);

/// Whether a run holds the journal. Only one on this machine is sure to be seen.
bool is_in_use(const std::filesystem::path& journal);

}  // namespace opsweep
