#include "harness/measure/operator.hpp"

#include <algorithm>
#include <stdexcept>

namespace opsweep {

void DataProfile::attach_to(Inputs& inputs) const {
  if (statistics.empty()) return;
  for (Relation& input : inputs) {
    for (Column& column : input.columns) {
      if (const auto found = statistics.find(input.name_of(column)); found != statistics.end())
        column.statistics = found->second;
    }
  }
}

const Relation& Job::input(std::string_view role) const {
  const auto found = std::ranges::find(inputs, role, &Relation::name);
  if (found == inputs.end()) throw std::logic_error("there is no input " + std::string(role));
  return *found;
}

Operator::Operator(Description description) : description_(std::move(description)) {
  description_.implementation = this;
  for (const Variant& variant : description_.variants) {
    for (const std::string& name : variant.settings) {
      const auto parameter = std::ranges::find(description_.parameters, name, &Parameter::name);
      if (parameter == description_.parameters.end())
        throw std::logic_error(variant.name + " lists the unknown setting " + name);
      parameter->applies = [name](const Case& c) {
        return std::ranges::count(c.variant().settings, name) != 0;
      };
    }
  }
}

Inputs Operator::inputs(const Case& c) const {
  Inputs all;
  for (const Role& role : c.description().roles) {
    if (role.kind != Role::input) continue;
    Relation input{role.name, columns(c, role)};
    // A user's buffer is a role with one column, which has no name of its own.
    for (std::size_t i = 0; i < input.columns.size() && !role.columns.empty(); ++i) {
      if (input.columns[i].name.empty()) input.columns[i].name = role.columns.at(i);
    }
    for (Column& column : input.columns) {
      if (c.encoding(role.name, column.name) == Encoding::packed)
        column.packing = std::make_shared<const Packing>(Packing::at_most(column.rows(), column.max_bits()));
    }
    if (!input.columns.empty()) all.push_back(std::move(input));
  }
  return all;
}

}  // namespace opsweep
