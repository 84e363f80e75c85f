// What the variants decide for cards that are made up from their data sheets.
#include <gmock/gmock.h>

#include <algorithm>

#include "harness/measure/accounting/memory_check.hpp"
#include "operators/common/sort_cub.hpp"
#include "tests/support/user_files.hpp"

namespace opsweep::testing {
namespace {

Resources card(int compute_capability, u32 multiprocessors, u32 threads, u32 shared_kib, u64 l2_mib,
               u64 gib) {
  return {{compute_capability, multiprocessors, threads, shared_kib << 10, l2_mib << 20}, gib << 30};
}

const std::map<std::string, Resources> kCards{
    {"V100", card(70, 80, 2048, 96, 6, 15)},       {"T4", card(75, 40, 1024, 64, 4, 14)},
    {"A100", card(80, 108, 2048, 163, 40, 39)},    {"L40S", card(89, 142, 1536, 99, 96, 44)},
    {"RTX5090", card(120, 170, 1536, 99, 96, 31)}, {"GH200", card(90, 132, 2048, 227, 60, 94)},
    {"B200", card(100, 148, 2048, 227, 126, 178)}};

class OtherGpu : public ::testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, OtherGpu,
                         ::testing::Values("V100", "T4", "A100", "L40S", "RTX5090", "GH200", "B200"),
                         variant_name);

TEST_P(OtherGpu, HasAnAutoVariantThatFitsItsMemory) {
  const Resources& resources = kCards.at(GetParam());
  for (const std::string keys :
       {"join, build_rows: [2^10, 2^16, 2^22, 2^27], probe_rows: 2^27, keys: sparse, key_bytes: [4, 8]",
        "join, build_rows: 2^24, probe_rows: 2^26, output: rows, build_payloads: 4, kind: [inner, full]",
        "join, build_rows: 2^31, probe_rows: 2^32, keys: sparse, placement: pinned+copy",
        "group_by, rows: 2^27, groups: [4, 2^14, 2^26], key_bytes: [4, 8]",
        "group_by, rows: 2^33, groups: 2^20, placement: pinned+copy",
        "partition, rows: 2^27, fanout: [2, 2^11, 2^16], key_bytes: [4, 8]",
        "sort, rows: [2^10, 2^27], key_bytes: [4, 8], payload_bytes: [0, 8]",
        "top_k, rows: 2^28, k: [1, 2^20]"}) {
    for (const Experiment sweep = read_benchmark("operator: " + keys); const Case& c : sweep.cases) {
      const Operator& implementation = *c.description().implementation;
      Inputs inputs = implementation.inputs(c);
      const DataProfile profile = implementation.planned_profile(c);
      profile.attach_to(inputs);
      EXPECT_LE(needs_while_timed(c, inputs, profile.output_rows, resources).device, resources.device_budget)
          << keys;
    }
  }
}

TEST_P(OtherGpu, FlagsEachBaselineUnlessCubWasBuiltForIt) {
  const Resources& resources = kCards.at(GetParam());
  const bool is_built = std::ranges::count(cub_targets(), resources.gpu.compute_capability) != 0;
  int baselines = 0;
  for (const Description* description : operator_descriptions()) {
    for (const Variant& variant : description->variants) {
      if (variant.name != "cub" && variant.name != "sort_merge") continue;
      ++baselines;
      EXPECT_NE(planned_details(make_case(*description, variant.name), resources).contains("untuned"),
                is_built)
          << description->name;
    }
  }
  EXPECT_GE(baselines, 7);

  const Details left_to_cub = planned_details(
      make_case("partition", "auto", {{"fanout", i64{1} << 16}, {"shared_memory_limit", i64{48 << 10}}}),
      resources);
  EXPECT_EQ(left_to_cub.at("algorithm"), "cub");
  EXPECT_NE(left_to_cub.contains("untuned"), is_built);
}

TEST_P(OtherGpu, CombinesWritesOnlyWithBulkCopiesAndRoomForThem) {
  Resources resources = kCards.at(GetParam());
  const auto scatter = [&] {
    return planned_details(make_case("partition", "auto"), resources).at("scatter");
  };
  EXPECT_EQ(scatter(), GetParam() == "GH200" || GetParam() == "B200" ? "write_combining" : "reorder");
  resources.gpu.has_portable_modules = true;
  EXPECT_EQ(scatter(), "reorder");
}

TEST_P(OtherGpu, LeavesVeryManyPartitionsToCubIfItHasLittleSharedMemory) {
  const Resources& resources = kCards.at(GetParam());
  const Details details =
      planned_details(make_case("partition", "auto", {{"fanout", i64{1} << 16}}), resources);
  EXPECT_EQ(details.contains("algorithm"), resources.gpu.shared_bytes_per_block < 128 << 10);
}

std::string join_chosen(i64 build_rows, const Resources& resources) {
  return planned_details(
             make_case("join", "auto", {{"build_rows", build_rows}, {"probe_rows", i64{1} << 28}}), resources)
      .at("algorithm");
}

TEST(AutoJoin, PartitionsLaterWithALargerCacheOrSlowerMemory) {
  Resources l40s = kCards.at("L40S");
  l40s.ceilings.device_read = 760;
  Resources t4 = kCards.at("T4");
  t4.ceilings.device_read = 290;
  EXPECT_EQ(join_chosen(1 << 22, {}), "radix");
  EXPECT_EQ(join_chosen(1 << 22, l40s), "linear_probing");
  EXPECT_EQ(join_chosen(1 << 26, l40s), "radix");
  EXPECT_EQ(join_chosen(1 << 22, t4), "radix");

  EXPECT_EQ(join_chosen(1 << 19, {}), "radix");
  EXPECT_EQ(join_chosen(1 << 19, {.ceilings = {.device_read = 1500}}), "linear_probing");
}

}  // namespace
}  // namespace opsweep::testing
