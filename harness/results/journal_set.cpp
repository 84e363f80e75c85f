#include "harness/results/journal_set.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "harness/results/csv.hpp"

namespace opsweep {
namespace {

namespace fs = std::filesystem;

fs::path announcement_in(const fs::path& folder) { return folder / folder_names::shards / "last-ended"; }

/// Two runs that did not know of each other may both have measured a case. Every reader must pick the same.
auto rank_of(const Row& row) { return std::tuple(row.attempt, row.outcome.status == Status::ok, row.ended); }

bool is_of_edited_module(const Row& row, const Manifest& manifest) {
  const auto found = manifest.user_modules.find(row.label.text_of("module"));
  return found != manifest.user_modules.end() && !found->second.starts_with(row.label.text_of("module_hash"));
}

}  // namespace

void JournalSet::catch_up() {
  source_at(folder_names::journal);
  if (fs::exists(folder_ / folder_names::shards)) {
    for (const fs::path& file : fs::directory_iterator(folder_ / folder_names::shards)) {
      if (file.extension() == ".jsonl") source_at(folder_names::shards / file.filename());
    }
  }
  for (auto& [name, source] : sources_) take(source, source.journal.read_on());
}

const Row& JournalSet::append(const std::string& journal, const Row& row) {
  Source& source = source_at(journal);
  take(source, source.journal.append(row));
  return *by_id_.at(row.label.id);
}

JournalSet::Source& JournalSet::source_at(const std::string& journal) {
  return sources_.try_emplace(journal, Source{Journal(folder_ / journal)}).first->second;
}

void JournalSet::take(Source& source, std::vector<Row> rows) {
  for (Row& row : rows) {
    ++source.rows;
    source.last_ended = row.ended;
    Row*& slot = by_id_[row.label.id];
    if (slot == nullptr) {
      slot = &rows_.emplace_back(std::move(row));
    } else if (rank_of(row) >= rank_of(*slot)) {
      *slot = std::move(row);
    }
  }
}

const Row* JournalSet::find(const std::string& id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : found->second;
}

std::vector<const Row*> JournalSet::current_rows(const Manifest& manifest) const {
  std::vector<const Row*> rows;
  std::unordered_set<const Row*> taken;
  for (const std::string& id : manifest.cases) {
    if (const Row* row = find(id); row != nullptr && taken.insert(row).second) rows.push_back(row);
  }
  for (const Row& row : rows_) {
    if (!taken.contains(&row) && !is_of_edited_module(row, manifest)) rows.push_back(&row);
  }
  return rows;
}

void JournalSet::write_tables(const Manifest& manifest) {
  // If a shard ended meanwhile, these tables may have replaced its fuller ones.
  std::string announcement;
  do {
    announcement = last_announcement();
    catch_up();
    const std::vector<const Row*> rows = current_rows(manifest);
    replace_file(folder_ / folder_names::samples, samples_csv(rows));
    replace_file(folder_ / folder_names::summary, summary_csv(rows, manifest.labels));
  } while (announcement != last_announcement());
}

void JournalSet::announce_end(const std::string& journal) const {
  replace_file(announcement_in(folder_),
               fmt::format("{} {}\n", journal, sources_.at(journal).journal.bytes()));
}

std::string JournalSet::last_announcement() const {
  return fs::exists(announcement_in(folder_)) ? read_file(announcement_in(folder_)) : "";
}

}  // namespace opsweep
