#include "harness/module/compile_cache.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "harness/core/cache_path.hpp"
#include "harness/core/content_hash.hpp"

namespace opsweep {
namespace {

namespace fs = std::filesystem;

std::string checksum(const std::string& key, const Compiled& compiled) {
  return hash_of_parts({key, compiled.ptx, compiled.log, compiled.cubin});
}

}  // namespace

// A file holds the checksum, the PTX and the log, each ended by a zero byte, and then the cubin.

std::optional<Compiled> find_in_cache(const std::string& key) {
  const fs::path folder = cache_path("modules");
  if (folder.empty()) return std::nullopt;
  std::ifstream file(folder / key, std::ios::binary);
  std::string stored_checksum;
  Compiled compiled;
  for (std::string* text : {&stored_checksum, &compiled.ptx, &compiled.log}) {
    if (!std::getline(file, *text, '\0')) return std::nullopt;
  }
  compiled.cubin.assign(std::istreambuf_iterator<char>(file), {});
  if (checksum(key, compiled) != stored_checksum) return std::nullopt;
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
  file << checksum(key, compiled) << '\0' << compiled.ptx << '\0' << compiled.log << '\0' << compiled.cubin;
  file.close();
  if (file) fs::rename(partial, folder / key, ignored);
  fs::remove(partial, ignored);
}

}  // namespace opsweep
