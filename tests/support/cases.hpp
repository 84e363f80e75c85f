// What tests of operators share: running a case, and skipping without a GPU.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "harness/core/installation.hpp"
#include "harness/measure/resources.hpp"
#include "operators/registry.hpp"
#include "ptx/portable.hpp"

namespace opsweep::testing {

/// Why GPU tests cannot run here; empty if they can.
const std::string& missing_gpu();
bool gpu_is_required();

std::filesystem::path modules();
/// The modules that a GPU older than Hopper would get.
std::filesystem::path portable_modules();

using Settings = std::vector<std::pair<std::string, Value>>;
using Placements = std::vector<std::pair<std::string, Placement>>;

/// A resolved case with two repetitions and a warm cache, unless `settings` say otherwise. A GPU variant that
/// uses the CPU too has its inputs in pinned memory. The setting `encoding` is that of every input.
Case make_case(const Description& description, const std::string& variant, const Settings& settings = {},
               const Placements& placements = {});
Case make_case(const std::string& name, const std::string& variant, const Settings& settings = {},
               const Placements& placements = {});
Value inline_column(std::vector<i64> values);

Answers totals(i64 matches, i64 sum);

/// The phases' names, each followed by a space, and then the message if there is one.
std::string phases_of(const Outcome& outcome);

/// What the variant notes while it is set up, by default for an H100, with no GPU and no data.
Details planned_details(const Case& c, const Resources& resources = {});

/// Runs on a runner that all tests share.
Outcome run_case(const Case& c, const std::filesystem::path& module_folder = modules());

/// Passes if the case is `ok`, which means that it agreed with the reference.
::testing::AssertionResult verifies(const Case& c, const std::filesystem::path& module_folder = modules());

/// A fixture for tests that are run for each variant, and skipped for GPU variants without a GPU.
class VariantTest : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;
};

inline std::string variant_name(const ::testing::TestParamInfo<std::string>& info) { return info.param; }

}  // namespace opsweep::testing

#define OPSWEEP_NEEDS_GPU()                                                           \
  if (const std::string& reason = opsweep::testing::missing_gpu(); !reason.empty()) { \
    ASSERT_FALSE(opsweep::testing::gpu_is_required()) << reason;                      \
    GTEST_SKIP() << reason;                                                           \
  }                                                                                   \
  static_assert(true)
