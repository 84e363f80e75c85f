#include "harness/core/content_hash.hpp"

#include <fmt/format.h>
// So that a program that links the library needs no xxHash of its own.
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace opsweep {

std::string hash_text(std::uint64_t high, std::uint64_t low) {
  return fmt::format("{:016x}{:016x}", high, low);
}

std::string hash_of_bytes(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return hash_text(hash.high64, hash.low64);
}

std::string hash_of_parts(const std::vector<std::string>& parts) {
  std::vector<XXH128_hash_t> hashes;
  hashes.reserve(parts.size());
  for (const std::string& part : parts) hashes.push_back(XXH3_128bits(part.data(), part.size()));
  return hash_of_bytes({reinterpret_cast<const char*>(hashes.data()), hashes.size() * sizeof(XXH128_hash_t)});
}

}  // namespace opsweep
