// Every operator's every GPU variant over every placement.
#include <algorithm>

#include "harness/cuda/device.hpp"
#include "harness/memory/allocation.hpp"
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
    if (parameter.name == "scratch_bytes") settings.emplace_back("scratch_bytes", i64{1} << 20);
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
    return placed.role->is_input && !is_in_host_pages(placed.placement.memory);
  };
  return c.uses_cpu() && (std::ranges::any_of(c.placements(), beyond_cpu) ||
                          (c.description().name == "scan" && c.word("output") != "sum"));
}

/// A pointer chase takes no chunks, and a copy no pipeline.
bool makes_no_sense(const Description& description, const Placement& input) {
  return input.chunked() &&
         (description.name == "latency" || (description.name == "copy" && input.access != Access::copy));
}

void expect_all_variants_verify(const std::vector<i64>& sizes, bool inputs, const Placement& placement) {
  for (const Description* description : operator_descriptions()) {
    // Its roles are a user's buffers; operators/kernel has the same test.
    if (description->name == "kernel") continue;
    Placements placements;
    for (const Role& role : description->roles) {
      if (role.is_input == inputs) placements.emplace_back(role.name, placement);
    }
    for (const i64 rows : sizes) {
      for (Settings settings : outputs(*description)) {
        std::ranges::copy(sized(*description, rows), std::back_inserter(settings));
        for (const Variant& variant : description->variants) {
          const Case c = make_case(*description, variant.name, settings, placements);
          if (c.runs_on_cpu()) continue;
          if ((inputs && makes_no_sense(*description, placement)) || (is_refused_by_variant(c))) {
            EXPECT_EQ(run_case(c).status, Status::unsupported);
          } else {
            EXPECT_TRUE(verifies(c));
          }
        }
      }
    }
  }
}

class EveryPlacement : public ::testing::TestWithParam<Placement> {
 protected:
  void SetUp() override { OPSWEEP_NEEDS_GPU(); }

  /// Checks that a placement which the GPU lacks is refused.
  static bool is_refused() {
    if (GetParam() != placements::host_direct || Device::open().reads_pageable_memory) return false;
    EXPECT_EQ(run_case(make_case("noop", "auto", {}, {{"input", GetParam()}})).status, Status::unsupported);
    return true;
  }
};
INSTANTIATE_TEST_SUITE_P(, EveryPlacement, ::testing::ValuesIn(placements::all), [](const auto& info) {
  std::string name(info.param.name);
  std::ranges::replace(name, '+', '_');
  return name;
});

TEST_P(EveryPlacement, FeedsEveryVariantItsInputs) {
  if (!is_refused()) expect_all_variants_verify({0, 1, 8193, 20'011}, true, GetParam());
}

TEST_P(EveryPlacement, HoldsOutputsAndTablesUnlessItIsChunked) {
  if (!GetParam().chunked() && !is_refused()) expect_all_variants_verify({5003}, false, GetParam());
}

}  // namespace
}  // namespace opsweep::testing
