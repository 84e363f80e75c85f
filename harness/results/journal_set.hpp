#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "harness/results/journal.hpp"
#include "harness/results/manifest.hpp"

namespace opsweep {

/// The names in a results folder.
namespace folder_names {
inline constexpr const char* answers = "answers";
inline constexpr const char* experiment = "experiment.yaml";
inline constexpr const char* inputs = "inputs";
inline constexpr const char* journal = "journal.jsonl";
inline constexpr const char* manifest = "manifest.json";
inline constexpr const char* samples = "samples.csv";
inline constexpr const char* summary = "summary.csv";
inline constexpr const char* shards = "shards";
inline constexpr const char* slurm = "slurm";
}  // namespace folder_names

/// Where the rows of a query's result are kept.
inline std::filesystem::path answer_file(const std::filesystem::path& folder, const std::string& id) {
  return folder / folder_names::answers / (id + ".csv");
}

/// The rows of all of a folder's journals, one a case. It takes no lock.
class JournalSet {
 public:
  struct Source {
    Journal journal;
    std::size_t rows = 0;
    double last_ended = 0;
  };

  explicit JournalSet(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Reads what any run has added since the last call.
  void catch_up();
  /// `journal` is a path within the folder, and this process must be its one writer.
  const Row& append(const std::string& journal, const Row& row);

  /// Null if the case has not finished. Rows keep their addresses.
  [[nodiscard]] const Row* find(const std::string& id) const;
  [[nodiscard]] const std::deque<Row>& rows() const { return rows_; }
  /// By their paths within the folder.
  [[nodiscard]] const std::map<std::string, Source>& sources() const { return sources_; }

  /// What the tables hold: the manifest's cases in their order, and then any others, but for those of a
  /// user's module that has changed since.
  [[nodiscard]] std::vector<const Row*> current_rows(const Manifest& manifest) const;

  /// Catches up, and writes summary.csv and samples.csv. Shards may do so at once.
  void write_tables(const Manifest& manifest);
  /// A shard calls this between its last row and its last `write_tables`, so that no slower writer leaves
  /// tables that lack its rows.
  void announce_end(const std::string& journal) const;

 private:
  Source& source_at(const std::string& journal);
  void take(Source& source, std::vector<Row> rows);
  [[nodiscard]] std::string last_announcement() const;

  std::filesystem::path folder_;
  std::map<std::string, Source> sources_;
  std::deque<Row> rows_;
  std::unordered_map<std::string, Row*> by_id_;
};

}  // namespace opsweep
