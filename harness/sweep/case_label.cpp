#include "harness/sweep/case_label.hpp"

#include <limits>

#include "harness/experiment/kernel_values.hpp"

namespace opsweep {
namespace {

Cell cell_of(const Array& array) {
  if (!array.is_scalar) return array.label;
  // From its text, so that the float 0.1 is not shown with a double's digits.
  if (array.items.type.is_floating()) return std::strtod(array.label.c_str(), nullptr);
  const long double number = array.items.type.value_of(array.bits());
  return number <= std::numeric_limits<std::int64_t>::max() ? Cell(static_cast<std::int64_t>(number))
                                                            : array.label;
}

Cell cell_of(const Value& value) {
  if (const auto* compound = std::get_if<std::shared_ptr<const Compound>>(&value)) {
    if (const auto* array = dynamic_cast<const Array*>(compound->get())) return cell_of(*array);
  }
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return *integer;
  if (const auto* real = std::get_if<double>(&value)) return *real;
  return to_text(value);
}

}  // namespace

CaseLabel label_of(const Case& c) {
  CaseLabel label{c.id(), c.benchmark(), c.description().name, c.variant().name, {}};
  label.settings.reserve(c.settings().size() + c.placements().size());
  for (const Case::Setting& setting : c.settings()) {
    if (setting.parameter->effect == Effect::none) continue;
    label.settings.push_back({setting.parameter->name, cell_of(setting.value)});
    if (setting.parameter->kind == ValueKind::module)
      label.settings.push_back({kModuleHashColumn, identity(setting.value).substr(0, 12)});
  }
  for (const Case::Encoded& encoded : c.encodings())
    label.settings.push_back({"encoding." + encoded.name(), name_of(encoded.encoding)});
  for (const Case::Placed& placed : c.placements()) {
    label.settings.push_back({"placement." + placed.name(), std::string(placed.placement.name)});
  }
  return label;
}

}  // namespace opsweep
