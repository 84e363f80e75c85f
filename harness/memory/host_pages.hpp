#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "harness/core/placement.hpp"
#include "harness/memory/numa.hpp"

namespace opsweep {

/// The size of the pages in the pool that the setting takes from; 0 if it takes from none.
constexpr std::uint64_t reserved_page_bytes(Pages pages) {
  return pages == Pages::huge_2m ? 2 << 20 : pages == Pages::huge_1g ? 1 << 30 : 0;
}

/// How an allocation is mapped.
struct PageLayout {
  std::uint64_t page_bytes;
  std::uint64_t length;
};

/// `huge_page` is the size of a transparent one.
PageLayout page_layout(std::uint64_t bytes, Pages pages, std::uint64_t small_page, std::uint64_t huge_page);

/// Zeroed pages that are already faulted in, so that no timed region pays for that. Throws OutOfMemory, or
/// Unsupported with the remedy if the pages or the node cannot be had.
std::shared_ptr<void> map_host_pages(std::uint64_t bytes, Pages pages, const NumaPolicy& numa);

/// The pages that back an address, named as in the setting `pages`. A mix of small and transparent huge
/// pages gives the share of the latter, as "transparent_huge 60%".
std::string pages_of(const void* data);

}  // namespace opsweep
