#include "harness/memory/guard.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "harness/memory/copy.hpp"

namespace opsweep {
namespace {

// Not the poison, which a kernel that runs past the end of two buffers would copy unseen.
constexpr std::byte kGuard{0x5c};

}  // namespace

void write_guards(const Allocation& memory) {
  const std::vector<std::byte> guard(kGuardBytes, kGuard);
  const std::array ends{CopyRange{.count = kGuardBytes},
                        CopyRange{.target = memory.bytes() - kGuardBytes, .count = kGuardBytes}};
  copy_ranges({memory.data(), memory.bytes(), memory.kind()}, {guard.data(), guard.size(), MemoryKind::host},
              1, ends);
}

std::optional<std::string> damage_to_guards(const Allocation& memory) {
  const auto guard_at = [&](u64 offset) {
    std::vector<std::byte> guard(kGuardBytes);
    const CopyRange range{.source = offset, .count = kGuardBytes};
    copy_ranges({guard.data(), guard.size(), MemoryKind::host},
                {memory.data(), memory.bytes(), memory.kind()}, 1, {&range, 1});
    return guard;
  };
  const auto is_damaged = [](std::byte byte) { return byte != kGuard; };
  const std::vector<std::byte> after = guard_at(memory.bytes() - kGuardBytes);
  if (const auto found = std::ranges::find_if(after, is_damaged); found != after.end())
    return fmt::format("byte {} past the end", found - after.begin() + 1);
  const std::vector<std::byte> before = guard_at(0);
  if (const auto found = std::find_if(before.rbegin(), before.rend(), is_damaged); found != before.rend())
    return fmt::format("byte {} before the start", found - before.rbegin() + 1);
  return std::nullopt;
}

}  // namespace opsweep
