#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace opsweep {

/// Returns a system call's result, or throws std::system_error about `what` if it is negative.
long check_call(long result, const std::string& what);

/// Whether a disk, a quota or the limit on a file's size is used up.
bool is_lack_of_room(const std::system_error& error);

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }

 private:
  int number_;
};

/// open(2), closed on exec so that a worker holds none of the supervisor's files or locks.
Descriptor open_file(const std::filesystem::path& path, int flags);

/// A file in memory, closed on exec too. `name` shows only in /proc.
Descriptor memory_file(const char* name);

std::string read_file(const std::filesystem::path& path);
std::string read_rest(const Descriptor& file, std::size_t offset, const std::filesystem::path& path);

/// Returns once the bytes are on the disk. `path` is for messages.
void write_durably(const Descriptor& file, std::string_view bytes, const std::filesystem::path& path);

/// Returns once the file's name is on the disk.
void sync_name(const std::filesystem::path& path);

/// Readers, and a restart after a crash, see either the whole old file or the whole new one. Processes on
/// several machines may replace one file at once.
void replace_file(const std::filesystem::path& path, std::string_view bytes);

/// As `replace_file`, but leaves a file that exists. Of several processes that try at once, one succeeds.
void create_file(const std::filesystem::path& path, std::string_view bytes);

/// Whether `file` is where one of those two wrote first, on its way to `name`. A crash can leave it behind.
bool is_partial_of(const std::filesystem::path& file, std::string_view name);

}  // namespace opsweep
