#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace opsweep {

/// Returns a system call's result, or throws std::system_error about `what` if it is negative.
long check_call(long result, const std::string& what);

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

std::string read_file(const std::filesystem::path& path);

/// Returns once the bytes are on the disk. `path` is for messages.
void write_durably(const Descriptor& file, std::string_view bytes, const std::filesystem::path& path);

/// Readers, and a restart after a crash, see either the whole old file or the whole new one.
void replace_file(const std::filesystem::path& path, std::string_view bytes);

/// Where `replace_file` writes first. A crash can leave it behind.
std::filesystem::path partial_path(const std::filesystem::path& path);

}  // namespace opsweep
