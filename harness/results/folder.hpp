#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>

#include "harness/results/journal_set.hpp"

namespace opsweep {

/// A results folder as one run writes to it: alone, or beside other shards, each with a journal of its own.
class ResultsFolder {
 public:
  /// Creates or reopens it. `shard` is empty, or a name that no other shard has. Throws InputError, having
  /// changed nothing, if it holds anything but results that can be resumed, or if another run is in the way.
  explicit ResultsFolder(const std::filesystem::path& path, const std::string& shard = {});

  /// Throws InputError if rows measured with `manifest` may not join those here.
  void check(const Manifest& manifest) const;
  /// The same, for a run on a machine that is not known yet.
  void check_files(const Manifest& manifest) const;
  /// Checks the manifest and records it. Call it before the rest.
  void admit(Manifest manifest);

  /// Returns once the row is on the disk.
  const Row& append(Row row);
  /// Brings the tables up to date, unless that has had its share of the run's time.
  void refresh_tables();
  void write_final_tables();

  [[nodiscard]] const JournalSet& journals() const { return journals_; }
  [[nodiscard]] const Manifest& manifest() const { return manifest_.value(); }

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] bool is_shard() const { return journal_ != folder_names::journal; }
  void hold_shard_journal();
  void refuse_if(const std::optional<std::string>& conflict) const;

  std::filesystem::path path_;
  std::string journal_;
  Descriptor folder_lock_;
  std::optional<Descriptor> shard_lock_;
  JournalSet journals_;
  std::optional<Manifest> manifest_;
  bool is_admitted_ = false;
  Clock::time_point opened_ = Clock::now();
  Clock::duration spent_on_tables_{};
};

}  // namespace opsweep
