#include "harness/module/compile_cache.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <tuple>

#include "harness/core/cache_path.hpp"
#include "harness/core/content_hash.hpp"

namespace opsweep {
namespace {

namespace fs = std::filesystem;

std::string checksum(const std::string& key, const Compiled& compiled) {
  return hash_of_parts({key, compiled.ptx, compiled.log, compiled.cubin, compiled.host_library});
}

void trim_cache(const fs::path& folder) {
  std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> files;
  // Other processes may be removing the same files.
  std::error_code gone;
  for (const fs::directory_entry& file : fs::directory_iterator(folder, gone)) {
    if (const std::uintmax_t bytes = file.file_size(gone); !gone)
      files.emplace_back(file.last_write_time(gone), bytes, file);
  }
  std::ranges::sort(files, std::greater());
  std::uintmax_t kept = 0;
  for (const auto& [used, bytes, file] : files) {
    kept += bytes;
    if (kept > kMaxCacheBytes) fs::remove(file, gone);
  }
}

}  // namespace

// A file holds the checksum, the PTX, the log and the cubin's size, each ended by a zero byte, and then the
// cubin and the library. Its time is that of its last use.

std::optional<Compiled> find_in_cache(const std::string& key) {
  const fs::path folder = cache_path("modules");
  if (folder.empty()) return std::nullopt;
  std::ifstream file(folder / key, std::ios::binary);
  std::string stored_checksum;
  std::string cubin_bytes;
  Compiled compiled;
  for (std::string* text : {&stored_checksum, &compiled.ptx, &compiled.log, &cubin_bytes}) {
    if (!std::getline(file, *text, '\0')) return std::nullopt;
  }
  compiled.host_library.assign(std::istreambuf_iterator<char>(file), {});
  compiled.cubin = compiled.host_library.substr(0, std::strtoull(cubin_bytes.c_str(), nullptr, 10));
  compiled.host_library.erase(0, compiled.cubin.size());
  if (checksum(key, compiled) != stored_checksum) return std::nullopt;
  std::error_code ignored;
  fs::last_write_time(folder / key, fs::file_time_type::clock::now(), ignored);
  return compiled;
}

void store_in_cache(const std::string& key, const Compiled& compiled) {
  const fs::path folder = cache_path("modules");
  if (folder.empty()) return;
  std::error_code ignored;
  fs::create_directories(folder, ignored);
  std::string partial = folder / (key + ".XXXXXX");
  const int descriptor = mkstemp(partial.data());
  if (descriptor < 0) return;
  close(descriptor);

  std::ofstream file(partial, std::ios::binary);
  file << checksum(key, compiled) << '\0' << compiled.ptx << '\0' << compiled.log << '\0'
       << std::to_string(compiled.cubin.size()) << '\0' << compiled.cubin << compiled.host_library;
  file.close();
  if (file) fs::rename(partial, folder / key, ignored);
  fs::remove(partial, ignored);
  trim_cache(folder);
}

}  // namespace opsweep
