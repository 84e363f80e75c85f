#include "harness/sweep/case_label.hpp"

namespace opsweep {
namespace {

Cell cell_of(const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return *integer;
  if (const auto* real = std::get_if<double>(&value)) return *real;
  return to_text(value);
}

}  // namespace

CaseLabel label_of(const Case& c) {
  CaseLabel label{c.id(), c.benchmark(), c.description().name, c.variant(), {}};
  for (const Case::Setting& setting : c.settings()) {
    label.settings.push_back({setting.parameter->name, cell_of(setting.value)});
  }
  for (const auto& [role, placement] : c.placements()) {
    label.settings.push_back({"placement." + role->name, std::string(placement.name)});
  }
  return label;
}

}  // namespace opsweep
