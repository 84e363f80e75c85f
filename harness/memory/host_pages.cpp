#include "harness/memory/host_pages.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <fstream>
#include <map>
#include <sstream>

#include "harness/cuda/error.hpp"
#include "ptx/portable.hpp"

// The headers of older systems lack it.
#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

namespace opsweep {
namespace {

constexpr u64 k2MiB = reserved_page_bytes(Pages::huge_2m);
constexpr u64 k1GiB = reserved_page_bytes(Pages::huge_1g);

std::shared_ptr<void> map(u64 length, int flags) {
  void* data = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
  if (data == MAP_FAILED) return nullptr;
  return {data, [length](void* mapping) { munmap(mapping, length); }};
}

std::shared_ptr<void> map_reserved(u64 length, u64 page) {
  auto mapping = map(length, MAP_HUGETLB | std::countr_zero(page) << MAP_HUGE_SHIFT);
  if (mapping) return mapping;
  throw Unsupported(
      fmt::format("{} free huge pages of {} MiB are needed; have them reserved in "
                  "/sys/kernel/mm/hugepages/hugepages-{}kB/nr_hugepages, or use transparent_huge",
                  length / page, page >> 20, page >> 10));
}

/// Only an aligned range gets transparent huge pages. The slack around it is never touched, and keeps the
/// kernel from merging it with a neighbour in its accounts.
std::shared_ptr<void> map_advised(u64 length, u64 page, int advice) {
  auto mapping = map(length + 2 * page, 0);
  if (!mapping) throw OutOfMemory(fmt::format("cannot allocate {} bytes of host memory", length));
  char* data =
      static_cast<char*>(mapping.get()) + page - reinterpret_cast<std::uintptr_t>(mapping.get()) % page;
  madvise(data, length, advice);
  return {std::move(mapping), data};
}

}  // namespace

PageLayout page_layout(u64 bytes, Pages pages, u64 small_page, u64 huge_page) {
  if (const u64 page = reserved_page_bytes(pages); page != 0) return {page, round_up(bytes, page)};
  if (pages == Pages::transparent_huge) return {huge_page, round_up(bytes, huge_page)};
  if (pages == Pages::small || bytes < huge_page) return {small_page, round_up(bytes, small_page)};
  // Beside small pages of 64 KiB a huge one has 512 MiB, which is too much to round up to unasked.
  return {huge_page, round_up(bytes, std::min(huge_page, k2MiB))};
}

std::shared_ptr<void> map_host_pages(u64 bytes, Pages pages, const NumaPolicy& numa) {
  static const u64 huge_page = HostSystem::here().transparent_huge_page_bytes();
  const u64 small_page = HostSystem::here().page_bytes;
  const bool reserved = reserved_page_bytes(pages) != 0;
  const PageLayout layout = page_layout(bytes, pages, small_page, huge_page);
  const u64 page = layout.page_bytes;
  const u64 length = layout.length;
  auto mapping = reserved ? map_reserved(length, page)
                          : map_advised(length, page, page == small_page ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
  apply_numa_policy(mapping.get(), length, numa);

  // Touching a reserved page that the chosen node lacks would kill the process.
  if (reserved && madvise(mapping.get(), length, MADV_POPULATE_WRITE) != 0 && errno != EINVAL) {
    throw Unsupported(
        "the NUMA node has too few free huge pages; reserve more there, or use transparent_huge");
  }
  auto* data = static_cast<char*>(mapping.get());
#pragma omp parallel for schedule(static) if (length > k2MiB)
  for (u64 offset = 0; offset < length; offset += small_page) data[offset] = 0;

  if (pages == Pages::transparent_huge && pages_of(data) == "small") {
    throw Unsupported(
        "the system gave no transparent huge pages; have "
        "/sys/kernel/mm/transparent_hugepage/enabled set to madvise, or free some memory");
  }
  return mapping;
}

std::string pages_of(const void* data) {
  const auto address = reinterpret_cast<std::uintptr_t>(data);
  std::ifstream smaps("/proc/self/smaps");
  std::map<std::string, u64> kib;
  bool inside = false;
  for (std::string line; std::getline(smaps, line);) {
    std::istringstream words(line);
    std::string first;
    words >> first;
    if (first.ends_with(':')) {
      if (inside) words >> kib[first];
      continue;
    }
    if (inside) break;
    // A mapping's first line starts with its range, as BEGIN-END.
    inside = std::stoull(first, nullptr, 16) <= address &&
             address < std::stoull(first.substr(first.find('-') + 1), nullptr, 16);
  }
  if (!kib.contains("Size:")) return "unknown";
  if (kib["KernelPageSize:"] == k1GiB >> 10) return "huge_1g";
  if (kib["KernelPageSize:"] == k2MiB >> 10) return "huge_2m";
  if (kib["AnonHugePages:"] == 0) return "small";
  const u64 percent = 100 * kib["AnonHugePages:"] / kib["Size:"];
  return percent == 100 ? "transparent_huge" : fmt::format("transparent_huge {}%", percent);
}

}  // namespace opsweep
