#include "harness/results/folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "harness/core/errors.hpp"

namespace opsweep {
namespace {

namespace fs = std::filesystem;
namespace names = folder_names;

[[noreturn]] void refuse(const fs::path& folder, const std::string& cause) {
  throw InputError(fmt::format("{} {}; choose another folder with -o", folder.string(), cause));
}

/// Whether a run or `submit` that has not written the manifest yet could have made this file.
bool is_from_false_start(const fs::path& file) {
  const fs::path journal = file.parent_path() / names::journal;
  const fs::path name = file.filename();
  if (is_partial_of(file, names::manifest)) return true;
  return (name == names::journal || name == names::slurm) && fs::exists(journal) && fs::is_empty(journal);
}

/// Makes sure that writing to the folder destroys nothing, and opens its main journal.
Descriptor claim(const fs::path& folder) {
  if (fs::exists(folder) && !fs::is_directory(folder)) refuse(folder, "is not a folder");
  fs::create_directories(folder);
  // Listed first: another shard may begin the folder at any moment, and what it adds follows its manifest.
  const std::vector<fs::path> files(fs::directory_iterator(folder), {});
  const auto stranger = std::ranges::find_if_not(files, is_from_false_start);
  if (stranger != files.end() &&
      !(fs::exists(folder / names::manifest) && fs::exists(folder / names::journal)))
    refuse(folder, fmt::format("holds {} but no run to resume", stranger->filename().string()));
  return open_file(folder / names::journal, O_RDWR | O_CREAT);
}

void remove_partial_files(const fs::path& folder) {
  for (const fs::path& file : fs::directory_iterator(folder)) {
    for (const char* name : {names::experiment, names::manifest, names::samples, names::summary}) {
      if (is_partial_of(file, name)) fs::remove(file);
    }
  }
}

}  // namespace

ResultsFolder::ResultsFolder(const fs::path& path, const std::string& shard)
    : path_(path),
      journal_(shard.empty() ? names::journal : fmt::format("{}/{}.jsonl", names::shards, shard)),
      folder_lock_(claim(path)),
      journals_(path) {
  // A shard's lock only spares the user some work done twice.
  if (!hold(folder_lock_, is_shard() ? Lock::shared : Lock::exclusive, path_) && !is_shard())
    refuse(path_, "is on a file system without locks, where only a run with --shard 0/1 is safe");
  if (is_shard() && fs::exists(path_ / journal_)) hold_shard_journal();
  if (fs::exists(path_ / names::manifest)) manifest_ = Manifest::read(path_ / names::manifest);
  journals_.catch_up();
}

void ResultsFolder::hold_shard_journal() {
  fs::create_directories(path_ / names::shards);
  hold(shard_lock_.emplace(open_file(path_ / journal_, O_RDWR | O_CREAT)), Lock::exclusive, path_);
  sync_name(path_ / journal_);
  sync_name(path_ / names::shards);
}

void ResultsFolder::refuse_if(const std::optional<std::string>& conflict) const {
  if (!conflict) return;
  if (!journals_.rows().empty()) refuse(path_, "holds rows measured with " + *conflict);
  // Any build may take over an empty folder, unless rows may be on their way.
  if (is_admitted_ || is_shard() || fs::exists(path_ / names::shards))
    refuse(path_, "was begun with " + *conflict);
}

void ResultsFolder::check(const Manifest& manifest) const {
  if (manifest_) refuse_if(manifest_->conflict_with(manifest));
}

void ResultsFolder::check_files(const Manifest& manifest) const {
  if (manifest_) refuse_if(manifest_->conflict_in_files(manifest));
}

void ResultsFolder::admit(Manifest manifest) {
  const fs::path file = path_ / names::manifest;
  if (is_shard()) {
    // Of shards that start at once, one sets the build and the GPU model for all.
    if (!fs::exists(file)) create_file(file, manifest.text());
    manifest_ = Manifest::read(file);
  }
  check(manifest);
  if (is_shard() && !shard_lock_) hold_shard_journal();
  if (!fs::exists(path_ / names::shards)) remove_partial_files(path_);
  journals_.catch_up();

  if (manifest_ && !journals_.rows().empty()) {
    manifest.data.insert(manifest_->data.begin(), manifest_->data.end());
    manifest.user_modules.insert(manifest_->user_modules.begin(), manifest_->user_modules.end());
    manifest.operators.insert(manifest_->operators.begin(), manifest_->operators.end());
    manifest.buffers.insert(manifest_->buffers.begin(), manifest_->buffers.end());
    Labels of_other_cases = manifest_->labels;
    for (const std::string& id : manifest.cases) of_other_cases.erase(id);
    manifest.labels.merge(of_other_cases);
    // The machine that began the folder stays, with its latest ceilings.
    const Machine now = std::exchange(manifest.machine, manifest_->machine);
    Ceilings& ceilings = manifest.machine.ceilings_gb_per_s;
    if (now.host == manifest.machine.host) ceilings = now.ceilings_gb_per_s.or_else(ceilings);
  }
  if (const std::string text = manifest.text(); !manifest_ || text != manifest_->text())
    replace_file(file, text);
  manifest_ = std::move(manifest);
  is_admitted_ = true;
}

const Row& ResultsFolder::append(Row row) {
  if (const std::string table = std::exchange(row.outcome.answer_table, {}); !table.empty()) {
    fs::create_directories(path_ / names::answers);
    replace_file(answer_file(path_, row.label.id), table);
  }
  if (const Row* earlier = journals_.find(row.label.id)) row.attempt = earlier->attempt + 1;
  row.ended = std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
  return journals_.append(journal_, row);
}

void ResultsFolder::refresh_tables() {
  // Writing the tables takes longer as they grow. With a fixed share of the time, a case's cost does not.
  const Clock::time_point start = Clock::now();
  if (spent_on_tables_ > std::chrono::milliseconds(250) + (start - opened_) / 50) return;
  journals_.write_tables(manifest());
  spent_on_tables_ += Clock::now() - start;
}

void ResultsFolder::write_final_tables() {
  if (is_shard()) journals_.announce_end(journal_);
  journals_.write_tables(manifest());
}

}  // namespace opsweep
