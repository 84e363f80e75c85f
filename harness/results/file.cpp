#include "harness/results/file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace opsweep {

long check_call(long result, const std::string& what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Descriptor open_file(const std::filesystem::path& path, int flags) {
  const std::string what = "cannot open " + path.string();
  return Descriptor(static_cast<int>(check_call(open(path.c_str(), flags | O_CLOEXEC, 0666), what)));
}

std::string read_file(const std::filesystem::path& path) {
  const Descriptor file = open_file(path, O_RDONLY);
  const std::string what = "cannot read " + path.string();
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (const long count = check_call(read(file.number(), block.data(), block.size()), what)) {
    bytes.append(block.data(), count);
  }
  return bytes;
}

void write_durably(const Descriptor& file, std::string_view bytes, const std::filesystem::path& path) {
  const std::string what = "cannot write " + path.string();
  while (!bytes.empty())
    bytes.remove_prefix(check_call(write(file.number(), bytes.data(), bytes.size()), what));
  check_call(fdatasync(file.number()), what);
}

void replace_file(const std::filesystem::path& path, std::string_view bytes) {
  const std::filesystem::path partial = partial_path(path);
  write_durably(open_file(partial, O_WRONLY | O_CREAT | O_TRUNC), bytes, path);
  std::filesystem::rename(partial, path);
  const Descriptor folder = open_file(std::filesystem::absolute(path).parent_path(), O_RDONLY | O_DIRECTORY);
  const std::string what = "cannot write " + path.string();
  check_call(fsync(folder.number()), what);
}

std::filesystem::path partial_path(const std::filesystem::path& path) { return path.string() + ".partial"; }

}  // namespace opsweep
