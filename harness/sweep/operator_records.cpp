#include "harness/sweep/operator_records.hpp"

#include <array>
#include <utility>

#include "harness/measure/operator.hpp"
#include "harness/sweep/case_label.hpp"

namespace opsweep {
namespace {

constexpr std::array kProcessorNames{"gpu", "cpu", "both"};
constexpr std::array kRoleKindNames{"input", "output", "scratch"};

Json role_record(const Role& role) {
  return {{"kind", kRoleKindNames.at(role.kind)}, {"columns", role.columns}};
}

Json operator_record(const Description& description) {
  Json record{
      {"variants", Json::object()}, {"roles", Json::object()}, {"knobs", Json::array({"encoding.NAME"})}};
  for (const Variant& variant : description.variants) {
    record["variants"][variant.name] = {{"runs_on", kProcessorNames.at(static_cast<int>(variant.runs_on))},
                                        {"is_paced_by_cpu", variant.is_paced_by_cpu},
                                        {"settings", variant.settings},
                                        {"roles", variant.roles}};
  }
  for (const Role& role : description.roles) record["roles"][role.name] = role_record(role);
  for (const auto* parameters : {&description.parameters, &common_parameters()}) {
    for (const Parameter& parameter : *parameters) {
      if (parameter.effect == Effect::task || parameter.effect == Effect::none) continue;
      record["knobs"].push_back(parameter.name);
      if (parameter.kind == ValueKind::module) record["knobs"].push_back(kModuleHashColumn);
    }
  }
  return record;
}

}  // namespace

void record_operators(std::span<const Case> cases, Manifest& manifest) {
  const Description* last = nullptr;
  for (const Case& c : cases) {
    if (std::exchange(last, &c.description()) == &c.description()) continue;
    const Description& built_in = last->implementation->description();
    if (!manifest.operators.contains(built_in.name))
      manifest.operators[built_in.name] = operator_record(built_in);
    // The roles after the operator's own are the buffers or the tables that the benchmark names.
    for (const Role& role : std::span(last->roles).subspan(built_in.roles.size()))
      manifest.buffers[c.benchmark()][role.name] = role_record(role);
  }
}

}  // namespace opsweep
