#include "harness/memory/host_room.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <sstream>

#include "ptx/portable.hpp"

namespace opsweep {
namespace {

/// The number after `name` in a file of "name number" lines; 0 if there is none.
u64 named_number(const std::filesystem::path& file, std::string_view name) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    std::string word;
    u64 number = 0;
    if (std::istringstream(line) >> word >> number && word == name) return number;
  }
  return 0;
}

/// The least room under the version 2 memory limits on this process's group and those above it.
u64 room_in_control_group() {
  u64 room = std::numeric_limits<u64>::max();
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::")) continue;
    std::filesystem::path folder = "/sys/fs";
    for (const auto& part : std::filesystem::path("cgroup" + line.substr(3))) {
      folder /= part;
      u64 limit = 0;
      if (!(std::ifstream(folder / "memory.max") >> limit)) continue;
      // The group's page cache gives way when we allocate; its anonymous memory does not.
      room = std::min(room, limit - std::min(limit, named_number(folder / "memory.stat", "anon")));
    }
  }
  return room;
}

}  // namespace

u64 available_host_bytes() {
  return std::min(named_number("/proc/meminfo", "MemAvailable:") * 1024, room_in_control_group());
}

u64 cpu_cache_bytes() { return std::max<long>(sysconf(_SC_LEVEL3_CACHE_SIZE), 32 << 20); }

}  // namespace opsweep
