#include <fmt/core.h>

#include <algorithm>

#include "harness/core/nearest_word.hpp"
#include "harness/experiment/reader/array_reader.hpp"
#include "harness/experiment/reader/outline.hpp"
#include "harness/experiment/user_names.hpp"
#include "harness/yaml/document.hpp"

namespace opsweep::reader {
namespace {

/// An axis keeps its place, and so the cases their order.
void replace_or_add(std::vector<Axis>& axes, const Axis& axis) {
  const auto found = std::ranges::find_if(axes, [&](const Axis& a) { return a.field.key == axis.field.key; });
  if (found == axes.end()) {
    axes.push_back(axis);
  } else {
    found->field = axis.key.holds(ValueKind::array) ? typed_like(axis.field, found->field) : axis.field;
  }
}

/// Lets the benchmark take a define, a symbol or a module's buffer that its file does not name.
void add_user_name(Benchmark& benchmark, const std::string& key) {
  if (holds_user_names(key.substr(0, key.find('.')))) {
    benchmark.description = extended(benchmark.description, {key});
  } else if (has_module(benchmark)) {
    benchmark.description = with_buffers(benchmark.description, {key});
  }
  for (Axis& axis : benchmark.axes) {
    axis.key = *find_key(*benchmark.description, axis.field.key);
  }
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
  // What is set for a part would otherwise win over what was just given for the whole.
  for (const Key& part : part_keys(*benchmark.description)) {
    for (std::optional<Key> whole = part.whole(); whole; whole = whole->whole()) {
      if (whole->name() != axis.field.key) continue;
      remove_axis(benchmark, part.name());
      leave_together(benchmark, part.name());
    }
  }
}

[[noreturn]] void refuse_unknown(const Field& field, const Outline& outline) {
  std::set<const Description*> descriptions;
  std::set<std::string> keys;
  for (const Benchmark& benchmark : outline.benchmarks) {
    if (descriptions.insert(benchmark.description.get()).second) {
      const std::vector<std::string> names = key_names(*benchmark.description);
      keys.insert(names.begin(), names.end());
    }
  }
  field.refuse("no operator of this experiment has that setting; " +
               suggest(field.key, {keys.begin(), keys.end()}));
}

}  // namespace

Field parse_assignment(const std::string& assignment) {
  const std::string source = "--set " + assignment;
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos || equals == 0) {
    throw InputError(fmt::format("{}: expected KEY=VALUE, such as rows=2^20", source));
  }
  Field field = parse_value(assignment.substr(0, equals), assignment.substr(equals + 1), source);
  if (field.key == "args" || field.key == "expect") {
    field.refuse("it declares the kernel's buffers, so edit it in the file; `args.NAME` sets a named scalar");
  }
  return field;
}

void leave_together(Benchmark& benchmark, const std::string& key) {
  for (std::vector<Field>& group : benchmark.together) {
    std::erase_if(group, [&](const Field& member) { return lower_case(member.scalar()) == lower_case(key); });
  }
  std::erase_if(benchmark.together, [](const auto& group) { return group.size() < 2; });
}

void apply_override(Outline& outline, const std::string& assignment) {
  for (const Field& field : flatten({parse_assignment(assignment)})) {
    const std::optional<Key> common = find_common_key(field.key);
    if (common) {
      replace_or_add(outline.common, {.key = *common, .field = field});
    }
    bool applied = false;
    for (Benchmark& benchmark : outline.benchmarks) {
      if (field.key == "include" && has_module(benchmark)) {
        benchmark.include = field;
        applied = true;
      }
      add_user_name(benchmark, field.key);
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
