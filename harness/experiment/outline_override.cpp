#include <fmt/core.h>

#include <algorithm>

#include "harness/experiment/document.hpp"
#include "harness/experiment/nearest_word.hpp"
#include "harness/experiment/outline.hpp"

namespace opsweep::reader {
namespace {

Field parse_assignment(const std::string& assignment) {
  const std::string source = "--set " + assignment;
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos || equals == 0) {
    throw InputError(fmt::format("{}: expected KEY=VALUE, such as rows=2^20", source));
  }
  Field field = parse_value(assignment.substr(equals + 1), source);
  field.key = lower_case(assignment.substr(0, equals));
  return field;
}

/// An axis keeps its place, and so the cases their order.
void replace_or_add(std::vector<Axis>& axes, const Axis& axis) {
  const auto found = std::ranges::find_if(axes, [&](const Axis& a) { return a.field.key == axis.field.key; });
  if (found == axes.end()) {
    axes.push_back(axis);
  } else {
    *found = axis;
  }
}

/// A key that is no longer swept has nothing to walk beside the others.
void leave_together(Benchmark& benchmark, const std::string& key) {
  for (std::vector<Field>& group : benchmark.together) {
    std::erase_if(group, [&](const Field& member) { return lower_case(member.scalar()) == key; });
  }
  std::erase_if(benchmark.together, [](const auto& group) { return group.size() < 2; });
}

void remove_axis(Benchmark& benchmark, const std::string& key) {
  std::erase_if(benchmark.axes, [&](const Axis& axis) { return axis.field.key == key; });
}

void override_in(Benchmark& benchmark, const Axis& axis, bool is_common) {
  benchmark.overridden.insert(axis.field.key);
  if (is_common) {
    remove_axis(benchmark, axis.field.key);
  } else {
    replace_or_add(benchmark.axes, axis);
  }
  if (!axis.is_swept()) {
    leave_together(benchmark, axis.field.key);
  }
  // A role's own placement would otherwise win over the one just given for every input.
  for (const Role& role : benchmark.description->roles) {
    if (axis.key.kind == Key::Kind::inputs && role.is_input) {
      remove_axis(benchmark, role_key(role));
      leave_together(benchmark, role_key(role));
    }
  }
}

[[noreturn]] void refuse_unknown(const Field& field, const Outline& outline) {
  std::set<const Description*> descriptions;
  std::set<std::string> keys;
  for (const Benchmark& benchmark : outline.benchmarks) {
    if (descriptions.insert(benchmark.description).second) {
      const std::vector<std::string> names = key_names(*benchmark.description);
      keys.insert(names.begin(), names.end());
    }
  }
  field.refuse("no operator of this experiment has that setting; " +
               suggest(field.key, {keys.begin(), keys.end()}));
}

}  // namespace

void apply_override(Outline& outline, const std::string& assignment) {
  for (const Field& field : flatten_placement({parse_assignment(assignment)})) {
    const std::optional<Key> common = find_common_key(field.key);
    if (common) {
      replace_or_add(outline.common, {.key = *common, .field = field});
    }
    bool applied = false;
    for (Benchmark& benchmark : outline.benchmarks) {
      if (const std::optional<Key> key = find_key(*benchmark.description, field.key)) {
        override_in(benchmark, {.key = *key, .field = field}, common.has_value());
        applied = true;
      }
    }
    if (!applied) {
      refuse_unknown(field, outline);
    }
  }
}

}  // namespace opsweep::reader
