#include "harness/memory/host_pages.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <sstream>

#include "harness/cuda/error.hpp"
#include "ptx/portable.hpp"

namespace opsweep {
namespace {

constexpr u64 kSmallPage = 4096;
constexpr u64 kHugePage = 2 << 20;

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

void* map_host_pages(u64 bytes) {
  const u64 length = round_up(bytes, kSmallPage);
  const u64 slack = bytes >= kHugePage ? kHugePage : 0;
  void* mapping = mmap(nullptr, length + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw OutOfMemory(fmt::format("cannot allocate {} bytes of host memory", bytes));

  auto* data = static_cast<char*>(mapping);
  if (slack != 0) {
    // Only an aligned range can get huge pages.
    const u64 skipped = -reinterpret_cast<std::uintptr_t>(mapping) % kHugePage;
    data += skipped;
    if (skipped != 0) munmap(mapping, skipped);
    munmap(data + length, slack - skipped);
    madvise(data, length, MADV_HUGEPAGE);
  }
#pragma omp parallel for schedule(static) if (slack != 0)
  for (u64 offset = 0; offset < length; offset += kSmallPage) data[offset] = 0;
  return data;
}

void unmap_host_pages(void* data, u64 bytes) { munmap(data, bytes); }

u64 available_host_bytes() {
  return std::min(named_number("/proc/meminfo", "MemAvailable:") * 1024, room_in_control_group());
}

}  // namespace opsweep
