#include <gtest/gtest.h>

#include <map>
#include <random>

#include "harness/cuda/loaded_module.hpp"
#include "harness/memory/buffer.hpp"
#include "harness/module/read_module.hpp"
#include "ptx/groups.hpp"
#include "tests/support/cases.hpp"

namespace opsweep::testing {
namespace {

ModuleImage compile_on_library(const std::string& source, int compute_capability = 90,
                               const std::map<std::string, std::string>& defines = {}) {
  return compile_source(source, "query.cu", {defines, {}, compute_capability});
}

TEST(DeviceLibrary, EveryHeaderCompilesUnderNvrtcByItself) {
  int headers = 0;
  for (const std::filesystem::path& header :
       std::filesystem::recursive_directory_iterator(device_library_folder() / "ptx")) {
    if (!header.has_extension() || header.filename() == "host.cuh") continue;
    const std::string source = "#include \"" + header.lexically_relative(device_library_folder()).string() +
                               "\"\n__global__ void kernel() {}";
    EXPECT_EQ(compile_on_library(source).compiler_log, "") << header;
    ++headers;
  }
  EXPECT_GT(headers, 10);
}

/// No operator has this mix of widths, nor a filter before a probe, nor this aggregate:
///   select brand, max(price) from facts join parts using (part) where flag between -3 and 90 and day % 3 <>
///   0
/// It also lists the rows that pass the filters and have no part.
constexpr const char* kQuery = R"(
#include "ptx/groups.cuh"
#include "ptx/probe.cuh"
using namespace opsweep;

struct Max { u32 value; };
__device__ void accumulate(Max* target, Max part) { atomicMax(&target->value, part.value); }

using Parts = HashTable<i64, i16>;
using Brands = GroupTable<i32, Max>;
using Rows = Tile<ROWS, RUN>;

__global__ void build(Parts parts, LaunchableSpan<const i64> keys, const i16* brands) {
  for_each_tile<Rows>(keys.size(), [&](Rows tile) {
    const auto key = load(tile, keys);
    const auto brand = load(tile, brands);
    tile.for_each_live([&](u32 i) { parts.insert_unique(key[i], brand[i]); });
  });
}

__global__ void query(LaunchableSpan<const i8> flags, const i16* days, const i64* part_keys, const i32* prices,
                      Parts parts, Brands brands, LaunchableSpan<u64> orphans, u64* orphan_count) {
  for_each_tile<Rows>(flags.size(), [&](Rows tile) {
    keep(tile, load(tile, flags), Between<i8>{-3, 90});
    keep(tile, load(tile, days), [](i16 day) { return day % 3 != 0; });
    Rows unmatched = tile;
    const auto brand = probe(tile, parts, load(tile, part_keys));
    const auto price = load(tile, prices);
    tile.for_each_live([&](u32 i) { add(brands, i32{brand[i]}, Max{static_cast<u32>(price[i])}); });
    unmatched.live &= ~tile.live;
    append(unmatched, orphan_count, orphans.size(), [&](u64 position, u32 i) { orphans[position] = tile.row(i); });
  });
}

__global__ void collect(Brands brands, LaunchableSpan<Slot<i32, Max>> output, u64* count) {
  append_groups<2>(brands, count, output.size(), [&](u64 position, i32 key, Max max) { output[position] = {key, max}; });
}
)";

TEST(DeviceLibrary, CompilesAQueryForOldAndNewGpus) {
  for (const int compute_capability : {75, 90}) {
    const ModuleImage image = compile_on_library(kQuery, compute_capability, {{"ROWS", "8"}, {"RUN", "4"}});
    EXPECT_EQ(image.compiler_log, "");
    EXPECT_EQ(image.entries.size(), 3);
  }
}

template <class T>
Buffer<T> on_device(const std::vector<T>& items) {
  Buffer<T> buffer(MemoryKind::device, items.size());
  buffer.write(items);
  return buffer;
}

template <class T>
Buffer<T> zeros_on_device(u64 size) {
  Buffer<T> buffer(MemoryKind::device, size);
  buffer.clear();
  return buffer;
}

TEST(DeviceLibrary, AnswersAQueryOnColumnsOfMixedWidthsInAnyTileShape) {
  OPSWEEP_NEEDS_GPU();
  std::mt19937 random(5);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  const auto draw = [&]<class T>(u64 rows, T low, T high) {
    std::vector<T> values(rows);
    for (T& value : values) value = static_cast<T>(std::uniform_int_distribution<i64>(low, high)(random));
    return values;
  };
  constexpr u64 kRows = 50'003;
  std::vector<i64> keys(301);
  for (u64 i = 0; i < keys.size(); ++i) keys[i] = static_cast<i64>(i) - 150;
  const auto brands = draw(keys.size(), i16{-20}, i16{20});
  const auto flags = draw(kRows, i8{-128}, i8{127});
  const auto days = draw(kRows, i16{-3000}, i16{3000});
  const auto part_keys = draw(kRows, i64{-200}, i64{200});
  const auto prices = draw(kRows, i32{1}, i32{1'000'000});
  std::map<i32, u32> expected_groups;
  std::vector<u64> expected_orphans;
  for (u64 row = 0; row < kRows; ++row) {
    if (flags[row] < -3 || flags[row] > 90 || days[row] % 3 == 0) continue;
    if (std::abs(part_keys[row]) > 150) {
      expected_orphans.push_back(row);
      continue;
    }
    u32& max = expected_groups[brands[part_keys[row] + 150]];
    max = std::max<u32>(max, prices[row]);
  }

  const Device device = Device::open();
  const Stream stream;
  for (const auto& [rows, run] : {std::pair{"3", "1"}, {"6", "2"}, {"8", "4"}, {"16", "16"}, {"40", "8"}}) {
    const LoadedModule module(
        compile_on_library(kQuery, device.limits.compute_capability, {{"ROWS", rows}, {"RUN", run}}), device);
    auto part_slots = zeros_on_device<Slot<i64, i16>>(513);
    auto brand_slots = zeros_on_device<Slot<i32, u32>>(65);
    auto groups = zeros_on_device<Slot<i32, u32>>(expected_groups.size());
    auto orphans = zeros_on_device<u64>(expected_orphans.size());
    auto counters = zeros_on_device<u64>(3);
    const auto counter = [&](u64 index) { return counters.launchable().subspan(index).data(); };
    const HashTable<i64, i16> parts{static_cast<Slot<i64, i16>*>(part_slots.launchable().data().address()),
                                    512};
    const GroupTable<i32, u32> table{
        {static_cast<Slot<i32, u32>*>(brand_slots.launchable().data().address()), 64}, 64, counter(2)};
    const auto columns = std::tuple(on_device(keys), on_device(brands), on_device(flags), on_device(days),
                                    on_device(part_keys), on_device(prices));
    const auto& [key, brand, flag, day, part_key, price] = columns;
    const LaunchConfig config{.grid = 3, .block = 64};
    module.entry("build").launch(stream, config, parts, key.launchable(), brand.launchable().data());
    module.entry("query").launch(stream, config, flag.launchable(), day.launchable().data(),
                                 part_key.launchable().data(), price.launchable().data(), parts, table,
                                 orphans.launchable(), counter(0));
    module.entry("collect").launch(stream, config, table, groups.launchable(), counter(1));
    stream.synchronize();

    EXPECT_EQ(counters.read(), (std::vector<u64>{orphans.size(), groups.size(), 0})) << rows;
    std::map<i32, u32> found_groups;
    for (const auto& [group, max] : groups.read()) found_groups[group] = max;
    EXPECT_EQ(found_groups, expected_groups) << rows;
    std::vector<u64> found_orphans = orphans.read();
    std::ranges::sort(found_orphans);
    EXPECT_EQ(found_orphans, expected_orphans) << rows;
  }
}

}  // namespace
}  // namespace opsweep::testing
