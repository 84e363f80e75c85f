#include "harness/memory/buffer.hpp"

#include <gmock/gmock.h>

#include "tests/support/cases.hpp"

namespace opsweep::testing {
namespace {

using ::testing::ElementsAre;

constexpr std::array kKinds{MemoryKind::host, MemoryKind::pinned, MemoryKind::unified, MemoryKind::device,
                            MemoryKind::hybrid};

class EveryMemory : public ::testing::TestWithParam<MemoryKind> {
 protected:
  void SetUp() override {
    if (GetParam() == MemoryKind::host) return;
    OPSWEEP_NEEDS_GPU();
  }
  static Buffer<int> holding(const std::vector<int>& items, MemoryKind kind = GetParam()) {
    Buffer<int> buffer(kind, items.size());
    buffer.write(items);
    return buffer;
  }
};
INSTANTIATE_TEST_SUITE_P(, EveryMemory, ::testing::ValuesIn(kKinds),
                         [](const auto& info) { return std::string(name_of(info.param)); });

TEST_P(EveryMemory, ReadsWritesAndClears) {
  Buffer<int> buffer = holding({1, 2, 3, 4});
  buffer.write(std::vector{8, 9}, 1);
  EXPECT_THAT(buffer.read(), ElementsAre(1, 8, 9, 4));
  std::array<int, 2> last{};
  buffer.read(last, 2);
  EXPECT_THAT(last, ElementsAre(9, 4));
  buffer.clear();
  EXPECT_THAT(buffer.read(), ElementsAre(0, 0, 0, 0));
}

TEST_P(EveryMemory, CanBeEmptyOrMovedFrom) {
  Buffer<int> empty = holding({});
  empty.clear();
  EXPECT_THAT(empty.read(), ElementsAre());
  empty = holding({5});
  EXPECT_THAT(empty.read(), ElementsAre(5));
}

TEST_P(EveryMemory, CopiesRangesFromEveryKind) {
  for (const MemoryKind kind : kKinds) {
    if (kind != MemoryKind::host && !missing_gpu().empty()) continue;
    const Buffer<int> source = holding({1, 2, 3, 4, 5}, kind);
    Buffer<int> target = holding({0, 0, 0, 0, 0});
    target.copy_from(source, {.source = 4, .target = 0, .count = 1});
    target.copy_from(source, std::vector<CopyRange>{{0, 3, 2}, {2, 1, 1}, {5, 5, 0}});
    EXPECT_THAT(target.read(), ElementsAre(5, 3, 0, 1, 2)) << name_of(kind);
  }
}

TEST_P(EveryMemory, CopiesNothingOfABatchWithARangeOutOfBounds) {
  Buffer<int> target = holding({0, 0});
  EXPECT_THROW(target.copy_from(holding({1, 2}), std::vector<CopyRange>{{0, 0, 1}, {1, ~u64{0}, 1}}),
               std::out_of_range);
  EXPECT_THAT(target.read(), ElementsAre(0, 0));
}

TEST_P(EveryMemory, GivesViewsOnlyToWhoCanReachIt) {
  Buffer<int> buffer = holding({1, 2, 3});
  if (GetParam() == MemoryKind::host) {
    EXPECT_THROW(static_cast<void>(buffer.launchable()), std::invalid_argument);
  } else {
    EXPECT_THAT(download(buffer.launchable().subspan(1)), ElementsAre(2, 3));
  }
  if (!cpu_can_reach(GetParam())) {
    EXPECT_THROW(static_cast<void>(buffer.on_host()), std::invalid_argument);
  } else {
    EXPECT_EQ(buffer.on_host()[2], 3);
  }
}

TEST(UnifiedMemory, CanBeSentBackToTheHost) {
  OPSWEEP_NEEDS_GPU();
  const Allocation memory(MemoryKind::unified, 1 << 20);
  const Stream stream;
  fill_bytes(stream, memory.data(), memory.bytes(), 1);
  memory.restore(stream);
  stream.synchronize();
  int location = 0;
  ASSERT_EQ(cudaMemRangeGetAttribute(&location, sizeof location, cudaMemRangeAttributeLastPrefetchLocation,
                                     memory.data(), memory.bytes()),
            cudaSuccess);
  EXPECT_EQ(location, cudaCpuDeviceId);
}

TEST(LaunchableViews, OffsetSliceAndCastWithinBounds) {
  static_assert(std::is_trivially_copyable_v<LaunchableSpan<const int>>);
  static_assert(std::is_convertible_v<LaunchableSpan<int>, LaunchableSpan<const int>>);
  static_assert(!std::is_convertible_v<LaunchablePtr<const int>, LaunchablePtr<int>>);
  alignas(8) std::array<i32, 6> items{};
  const auto span = LaunchableSpan<i32>::from_raw(items.data(), items.size());

  EXPECT_TRUE(LaunchablePtr<int>::null().is_null());
  EXPECT_EQ(span.data().offset(2).address(), &items[2]);
  EXPECT_EQ(span.subspan(2, 3).data(), span.data().offset(2));
  EXPECT_EQ(span.subspan(2).cast<i64>().size(), 2);
  EXPECT_THROW(static_cast<void>(span.subspan(5, 2)), std::out_of_range);
  EXPECT_THROW(static_cast<void>(span.subspan(7)), std::out_of_range);
  EXPECT_THROW(static_cast<void>(span.subspan(1, 2).cast<i64>()), std::invalid_argument);
  EXPECT_THROW(static_cast<void>(span.subspan(0, 3).cast<i64>()), std::invalid_argument);
}

}  // namespace
}  // namespace opsweep::testing
