#include "harness/core/file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <random>
#include <system_error>

namespace opsweep {
namespace {

/// A name beside a file's that no other process uses. What is left under it is removed.
struct Partial {
  explicit Partial(const std::filesystem::path& file)
      : path(fmt::format("{}.{:08x}.partial", file.string(), std::random_device{}())) {}
  ~Partial() { unlink(path.c_str()); }
  Partial(const Partial&) = delete;
  Partial& operator=(const Partial&) = delete;

  std::filesystem::path path;
};

}  // namespace

long check_call(long result, const std::string& what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

bool is_lack_of_room(const std::system_error& error) {
  const int code = error.code().value();
  return code == ENOSPC || code == EDQUOT || code == EFBIG;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Descriptor open_file(const std::filesystem::path& path, int flags) {
  const std::string what = "cannot open " + path.string();
  return Descriptor(static_cast<int>(check_call(open(path.c_str(), flags | O_CLOEXEC, 0666), what)));
}

Descriptor memory_file(const char* name) {
  return Descriptor(static_cast<int>(check_call(memfd_create(name, MFD_CLOEXEC), "memfd_create")));
}

std::string read_file(const std::filesystem::path& path) {
  return read_rest(open_file(path, O_RDONLY), 0, path);
}

std::string read_rest(const Descriptor& file, std::size_t offset, const std::filesystem::path& path) {
  const std::string what = "cannot read " + path.string();
  if (offset > 0) check_call(lseek(file.number(), static_cast<off_t>(offset), SEEK_SET), what);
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

void sync_name(const std::filesystem::path& path) {
  const Descriptor folder = open_file(std::filesystem::absolute(path).parent_path(), O_RDONLY | O_DIRECTORY);
  const std::string what = "cannot write " + path.string();
  check_call(fsync(folder.number()), what);
}

void replace_file(const std::filesystem::path& path, std::string_view bytes) {
  const Partial partial(path);
  write_durably(open_file(partial.path, O_WRONLY | O_CREAT | O_EXCL), bytes, path);
  std::filesystem::rename(partial.path, path);
  sync_name(path);
}

void create_file(const std::filesystem::path& path, std::string_view bytes) {
  const Partial partial(path);
  write_durably(open_file(partial.path, O_WRONLY | O_CREAT | O_EXCL), bytes, path);
  // Unlike rename, link never replaces a name, and it is atomic on NFS too.
  const std::string what = "cannot write " + path.string();
  if (link(partial.path.c_str(), path.c_str()) < 0 && errno != EEXIST) check_call(-1, what);
  sync_name(path);
}

bool is_partial_of(const std::filesystem::path& file, std::string_view name) {
  return file.filename().string().starts_with(name) && file.extension() == ".partial";
}

}  // namespace opsweep
