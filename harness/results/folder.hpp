#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "harness/results/journal.hpp"
#include "harness/results/manifest.hpp"

namespace opsweep {

/// A results folder that this process alone writes to.
class ResultsFolder {
 public:
  /// Creates or reopens it. Throws InputError, having changed nothing, if it holds anything but results that
  /// can be resumed, or if another run is using it.
  explicit ResultsFolder(const std::filesystem::path& path);

  /// Call before appending rows measured with `manifest`. Throws InputError if they may not join those here.
  void admit(Manifest manifest);

  [[nodiscard]] Journal& journal() { return journal_; }
  /// Only after `admit`.
  [[nodiscard]] const Manifest& manifest() const { return manifest_.value(); }

  /// Writes summary.csv and samples.csv with every row: the cases in `order` first, then any others.
  void write_tables(std::span<const std::string> order) const;

 private:
  std::filesystem::path path_;
  Journal journal_;
  std::optional<Manifest> manifest_;
};

}  // namespace opsweep
