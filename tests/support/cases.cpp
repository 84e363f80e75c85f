#include "tests/support/cases.hpp"

#include <algorithm>
#include <cstdlib>

#include "harness/cuda/device.hpp"
#include "harness/cuda/error.hpp"
#include "harness/cuda/module.hpp"
#include "harness/measure/workspace.hpp"

namespace opsweep::testing {
namespace {

/// Frees the runners while CUDA is still there.
struct Runners final : ::testing::Environment {
  void TearDown() override { by_folder.clear(); }
  std::map<std::filesystem::path, Runner> by_folder;
};

auto* const runners = static_cast<Runners*>(::testing::AddGlobalTestEnvironment(new Runners));

std::string to_string(const Case& c) {
  std::string text = c.description().name + " " + c.variant().name;
  for (const auto& setting : c.settings()) {
    if (setting.given) text += " " + setting.parameter->name + "=" + to_text(setting.value);
  }
  for (const Case::Placed& placed : c.placements())
    text += " " + placed.name() + ":" + std::string(placed.placement.name);
  return text;
}

}  // namespace

const std::string& missing_gpu() {
  static const std::string reason = []() -> std::string {
    try {
      Device::open();
      return "";
    } catch (const Unsupported& error) {
      return error.what();
    }
  }();
  return reason;
}

bool gpu_is_required() {
  const char* value = std::getenv("OPSWEEP_REQUIRE_GPU");
  return value != nullptr && std::string_view(value) == "1";
}

std::filesystem::path modules() { return installed_path("lib/opsweep/ptx"); }

std::filesystem::path portable_modules() { return module_folder_for(modules(), 89); }

Case make_case(const Description& description, const std::string& variant, const Settings& settings,
               const Placements& placements) {
  Case c(description, variant);
  c.set("repetitions", i64{2}).set("cache", "warm");
  std::optional<Encoding> encoding;
  for (const auto& [name, value] : settings) {
    if (name == "encoding") {
      encoding = encoding_named(to_text(value));
    } else {
      c.set(name, value);
    }
  }
  for (const Role& role : description.roles) {
    if (role.kind == Role::input && encoding) c.encode(role.name, *encoding);
    if (role.kind == Role::input && c.uses_cpu()) c.place(role.name, placements::pinned_direct);
  }
  for (const auto& [role, placement] : placements) c.place(role, placement);
  return c.resolve();
}

Case make_case(const std::string& name, const std::string& variant, const Settings& settings,
               const Placements& placements) {
  return make_case(**std::ranges::find(operator_descriptions(), name, &Description::name), variant, settings,
                   placements);
}

Value inline_column(std::vector<i64> values) {
  return std::make_shared<const ColumnSource>(ColumnSource::from_values(std::move(values)));
}

Answers totals(i64 matches, i64 sum) {
  return {{"matches", std::to_string(matches)}, {"sum", std::to_string(sum)}};
}

std::string phases_of(const Outcome& outcome) {
  std::string phases;
  for (const PhaseTimes& times : outcome.phases) phases += times.phase + ' ';
  return phases + outcome.message;
}

Details planned_details(const Case& c, const Resources& resources) {
  const Operator& implementation = *c.description().implementation;
  Inputs inputs = implementation.inputs(c);
  const DataProfile profile = implementation.planned_profile(c);
  profile.attach_to(inputs);
  Workspace counting(c, inputs, resources.limited_by(c));
  static_cast<void>(c.variant().make({c, inputs, profile.output_rows, counting}));
  return counting.details();
}

Outcome run_case(const Case& c, const std::filesystem::path& module_folder) {
  return runners->by_folder.try_emplace(module_folder, module_folder).first->second.run(c);
}

::testing::AssertionResult verifies(const Case& c, const std::filesystem::path& module_folder) {
  const Outcome outcome = run_case(c, module_folder);
  if (outcome.status == Status::ok) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << to_string(c) << ": " << outcome.message;
}

void VariantTest::SetUp() {
  if (GetParam().starts_with("cpu")) return;
  OPSWEEP_NEEDS_GPU();
}

}  // namespace opsweep::testing
