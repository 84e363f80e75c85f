// Every operator's every GPU variant over every placement.
#include <algorithm>

#include "harness/cuda/device.hpp"
#include "harness/memory/allocation.hpp"
#include "tests/support/key_shapes.hpp"
#include "tests/support/user_files.hpp"

namespace opsweep::testing {
namespace {

/// Gives every size of the operator `rows`, and chunks that do not divide it.
Settings sized(const Description& description, i64 rows) {
  Settings settings{{"chunk_bytes", i64{20'000}}};
  for (const Parameter& parameter : description.parameters) {
    if (parameter.name == "keys") settings.emplace_back("keys", "dense");
    if (parameter.name == "groups") settings.emplace_back("groups", (rows + 2) / 3);
    if (parameter.name == "scale_factor")
      settings.emplace_back("scale_factor", static_cast<double>(rows) / 6e6);
    if (parameter.name == "bytes") settings.emplace_back("bytes", 128 + 16 * rows);
    if (parameter.name == "module") settings.emplace_back("module", template_module(description.name));
    if (parameter.name == "steps") settings.emplace_back("steps", i64{100});
    if (parameter.name.ends_with("rows") && parameter.words.empty())
      settings.emplace_back(parameter.name, rows);
  }
  return settings;
}

/// Each choice of `output`, or just the default.
std::vector<Settings> outputs(const Description& description) {
  const auto output = std::ranges::find(description.parameters, "output", &Parameter::name);
  if (output == description.parameters.end()) return {{}};
  std::vector<Settings> choices;
  for (const std::string& word : output->words) choices.push_back({{"output", word}});
  return choices;
}

/// A variant that shares its input with the CPU needs it in host pages, and a shared scan only sums.
bool is_refused_by_variant(const Case& c) {
  const auto beyond_cpu = [](const auto& placed) {
    return placed.role->kind == Role::input && !is_in_host_pages(placed.placement.memory);
  };
  return c.uses_cpu() && (std::ranges::any_of(c.placements(), beyond_cpu) ||
                          (c.description().name == "scan" && c.word("output") != "sum"));
}

/// A pointer chase takes no chunks, and a copy no pipeline. Neither has a column to pack.
bool makes_no_sense(const Case& c) {
  const std::string& name = c.description().name;
  if (name != "latency" && name != "copy") return false;
  const Placement input = c.placement("input");
  return c.packs_any() || (input.chunked() && (name == "latency" || input.access != Access::copy));
}

using Placer = std::function<Placements(const Description&)>;

/// Places every input role, or every other role.
Placer roles(bool inputs, const Placement& placement) {
  return [=](const Description& description) {
    Placements placed;
    for (const Role& role : description.roles) {
      if ((role.kind == Role::input) == inputs) placed.emplace_back(role.name, placement);
    }
    return placed;
  };
}

Placer first_columns(const Placement& first, const Placement& rest) {
  return [=](const Description& description) {
    Placements placed = roles(true, rest)(description);
    for (const Role& role : description.roles) {
      if (role.kind == Role::input) placed.emplace_back(role.name + "." + role.columns.at(0), first);
    }
    return placed;
  };
}

void expect_all_variants_verify(const std::vector<i64>& sizes, const Placer& place,
                                const Settings& more = {}) {
  for (const Description* description : operator_descriptions()) {
    // Their roles are a user's buffers or tables, and their own folders have the same test.
    if (description->name == "kernel" || description->name == "query") continue;
    const Placements placements = place(*description);
    for (const i64 rows : sizes) {
      for (Settings settings : outputs(*description)) {
        std::ranges::copy(sized(*description, rows), std::back_inserter(settings));
        for (const Variant& variant : description->variants) {
          Settings suited = settings + more;
          if (variant.name == "merge") suited.emplace_back("keys", "sorted");
          const Case c = make_case(*description, variant.name, suited, placements);
          if (c.runs_on_cpu()) continue;
          if (makes_no_sense(c) || is_refused_by_variant(c)) {
            EXPECT_EQ(run_case(c).status, Status::unsupported);
          } else {
            EXPECT_TRUE(verifies(c));
          }
        }
      }
    }
  }
}

/// A placement that the GPU lacks must be refused, and its tests are then skipped.
class EveryPlacement : public ::testing::TestWithParam<Placement> {
 protected:
  void SetUp() override {
    OPSWEEP_NEEDS_GPU();
    if (GetParam() != placements::host_direct || Device::open().reads_pageable_memory) return;
    ASSERT_EQ(run_case(make_case("noop", "auto", {}, {{"input", GetParam()}})).status, Status::unsupported);
    GTEST_SKIP() << "this GPU does not read pageable memory";
  }
};

class EveryPlacementInPlace : public EveryPlacement {};

std::vector<Placement> placements_in_place() {
  std::vector<Placement> in_place;
  std::ranges::remove_copy_if(placements::all, std::back_inserter(in_place), &Placement::chunked);
  return in_place;
}

std::string placement_name(const ::testing::TestParamInfo<Placement>& info) {
  std::string name(info.param.name);
  std::ranges::replace(name, '+', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(, EveryPlacement, ::testing::ValuesIn(placements::all), placement_name);
INSTANTIATE_TEST_SUITE_P(, EveryPlacementInPlace, ::testing::ValuesIn(placements_in_place()), placement_name);

TEST_P(EveryPlacement, FeedsEveryVariantItsInputs) {
  expect_all_variants_verify({0, 1, 8193, 20'011}, roles(true, GetParam()));
}

TEST_P(EveryPlacement, FeedsEveryVariantPackedInputs) {
  const bool is_common = GetParam() == placements::device || GetParam() == placements::pinned_copy;
  expect_all_variants_verify(is_common ? std::vector<i64>{0, 1, 20'011} : std::vector<i64>{20'011},
                             roles(true, GetParam()), {{"encoding", "packed"}});
}

TEST_P(EveryPlacementInPlace, HoldsOutputsAndTables) {
  expect_all_variants_verify({5003}, roles(false, GetParam()));
}

TEST_P(EveryPlacement, FeedsEveryVariantOneColumnBesideAnother) {
  for (const Placement& rest : {placements::device, placements::pinned_copy})
    expect_all_variants_verify({20'011}, first_columns(GetParam(), rest));
}

TEST_P(EveryPlacement, SharesAChunkWithEveryOtherPlacement) {
  for (const Placement& other : placements::all) {
    if (other == placements::host_direct) continue;
    for (const i64 reuse : {1, 2}) {
      EXPECT_TRUE(verifies(make_case("tpch_q6", "auto",
                                     {{"scale_factor", 0.01}, {"chunk_bytes", i64{40'000}}, {"reuse", reuse}},
                                     {{"input", GetParam()},
                                      {"input.l_discount", other},
                                      {"input.l_extendedprice", placements::pinned_direct}})));
    }
  }
}

}  // namespace
}  // namespace opsweep::testing
