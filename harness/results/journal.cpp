#include "harness/results/journal.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <cerrno>
#include <nlohmann/json.hpp>

#include "harness/data/input_error.hpp"

namespace opsweep {

Journal::Journal(std::filesystem::path path)
    : path_(std::move(path)), file_(open_file(path_, O_RDWR | O_CREAT | O_APPEND)) {
  const std::string what = "cannot lock " + path_.string();
  const int locked = flock(file_.number(), LOCK_EX | LOCK_NB);
  if (locked < 0 && errno == EWOULDBLOCK) {
    throw InputError(fmt::format("another run is using {}; wait for it, or choose another folder with -o",
                                 path_.parent_path().string()));
  }
  check_call(locked, what);
  load();
}

void Journal::load() {
  const std::string text = read_file(path_);
  std::size_t start = 0;
  for (std::size_t line = 1; start < text.size(); ++line) {
    const std::size_t end = text.find('\n', start);
    if (end == std::string::npos) {
      torn_from_ = start;
      return;
    }
    try {
      const Json record = Json::parse(text.substr(start, end - start));
      remember({record.at("label").get<CaseLabel>(), record.at("outcome").get<Outcome>()});
    } catch (const std::exception& error) {
      throw InputError(fmt::format("{}:{}: this line is damaged; delete it and its case will run again ({})",
                                   path_.string(), line, error.what()));
    }
    start = end + 1;
  }
}

const Row& Journal::append(Row row) {
  if (torn_from_) std::filesystem::resize_file(path_, *std::exchange(torn_from_, std::nullopt));
  write_durably(file_, json_text({{"label", row.label}, {"outcome", row.outcome}}) + '\n', path_);
  return remember(std::move(row));
}

const Row& Journal::remember(Row row) {
  Row*& slot = by_id_[row.label.id];
  if (slot == nullptr) slot = &rows_.emplace_back();
  return *slot = std::move(row);
}

const Row* Journal::find(const std::string& id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : found->second;
}

}  // namespace opsweep
