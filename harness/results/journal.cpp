#include "harness/results/journal.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <iterator>
#include <nlohmann/json.hpp>

#include "harness/core/errors.hpp"

namespace opsweep {
namespace {

bool is_blank(std::string_view text) { return text.find_first_not_of(" \t\r\n") == std::string_view::npos; }

/// On SMB, locked bytes are closed to every other descriptor. So the lock is on one that no journal reaches.
struct flock lock_beyond_the_end(Lock lock) {
  return {.l_type = static_cast<short>(lock == Lock::shared ? F_RDLCK : F_WRLCK),
          .l_whence = SEEK_SET,
          .l_start = off_t{1} << 60,
          .l_len = 1};
}

}  // namespace

std::vector<Row> Journal::read_on() {
  return take_whole_lines(read_rest(open_file(path_, O_RDONLY), bytes_, path_));
}

std::vector<Row> Journal::append(const Row& row) {
  const Descriptor file = open_file(path_, O_RDWR | O_APPEND);
  const std::string rest = read_rest(file, bytes_, path_);
  const std::size_t size = bytes_ + rest.size();
  std::vector<Row> rows = take_whole_lines(rest);
  // What remains is from a write that a crash or a full disk cut short.
  if (bytes_ < size) std::filesystem::resize_file(path_, bytes_);

  const std::string line = json_text(row) + '\n';
  write_durably(file, line, path_);
  std::ranges::move(take_whole_lines(line), std::back_inserter(rows));
  return rows;
}

std::vector<Row> Journal::take_whole_lines(std::string_view text) {
  std::vector<Row> rows;
  std::size_t start = 0;
  std::size_t lines = lines_;
  for (std::size_t end = 0; (end = text.find('\n', start)) != std::string_view::npos; start = end + 1) {
    const std::string_view line = text.substr(start, end - start);
    // After a power cut, the end of the last line may be on the disk without its middle.
    if (end + 1 == text.size() && !is_blank(line) && !Json::accept(line)) break;
    ++lines;
    try {
      if (!is_blank(line)) rows.push_back(Json::parse(line).get<Row>());
    } catch (const std::exception& error) {
      throw InputError(fmt::format("{}:{}: this line is damaged; delete it and its case will run again ({})",
                                   path_.string(), lines, error.what()));
    }
  }
  bytes_ += start;
  lines_ = lines;
  return rows;
}

bool hold(const Descriptor& journal, Lock lock, const std::filesystem::path& folder) {
  auto range = lock_beyond_the_end(lock);
  if (fcntl(journal.number(), F_OFD_SETLK, &range) == 0) return true;
  if (errno != EAGAIN && errno != EACCES) return false;
  throw InputError(
      fmt::format("another run is using {}; wait for it, or choose another folder with -o", folder.string()));
}

bool is_in_use(const std::filesystem::path& journal) {
  auto range = lock_beyond_the_end(Lock::shared);
  return fcntl(open_file(journal, O_RDONLY).number(), F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

}  // namespace opsweep
