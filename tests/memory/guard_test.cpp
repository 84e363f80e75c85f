#include "harness/memory/guard.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace opsweep {
namespace {

TEST(Guard, ShowsAWriteAtEitherEndButNoneBetween) {
  const Allocation memory(MemoryKind::host, 2 * kGuardBytes + 10);
  std::byte* buffer = memory.data() + kGuardBytes;
  write_guards(memory);
  std::fill_n(buffer, 10, std::byte{1});
  EXPECT_EQ(damage_to_guards(memory), std::nullopt);
  buffer[-2] = std::byte{kPoison};
  EXPECT_EQ(damage_to_guards(memory), "byte 2 before the start");
  buffer[10] = std::byte{0};
  EXPECT_EQ(damage_to_guards(memory), "byte 1 past the end");
}

}  // namespace
}  // namespace opsweep
