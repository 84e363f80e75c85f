#include "harness/experiment/reader/outline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/experiment/reader/kernel_names.hpp"
#include "harness/experiment/user_names.hpp"

namespace opsweep::reader {
namespace {

using Operators = std::vector<const Description*>;

std::vector<std::string> benchmark_keys(const Description& description) {
  std::vector<std::string> keys = key_names(description);
  keys.insert(keys.end(), {"name", "operator", "together", "exclude"});
  if (find_key(description, "module")) keys.emplace_back("include");
  return keys;
}

bool is_benchmark_key(const std::string& key, const Operators& operators) {
  return holds_user_names(key) || std::ranges::any_of(operators, [&](const Description* description) {
           const std::vector<std::string> keys = benchmark_keys(*description);
           return std::ranges::find(keys, key) != keys.end();
         });
}

const Description& read_operator(const Field& benchmark, const Operators& operators) {
  std::vector<std::string> names;
  for (const Description* description : operators) {
    names.push_back(description->name);
  }
  if (const Field* field = benchmark.find("operator")) {
    return *operators[field->choose(names, "operator")];
  }
  for (const Field& field : benchmark.value->fields) {
    if (!is_benchmark_key(field.key, operators)) {
      field.refuse("unknown key, in a benchmark that has no `operator`");
    }
  }
  throw InputError(fmt::format("{}: this benchmark has no `operator`; each `-` starts a new one",
                               benchmark.location.text()));
}

/// One group, `[a, b]`, or several, `[[a, b], [c, d]]`.
std::vector<std::vector<Field>> read_together(const Field& field) {
  const std::vector<Field> items = field.items();
  std::vector<std::vector<Field>> groups;
  for (const Field& group : std::ranges::all_of(items, &Field::is_list) ? items : std::vector{field}) {
    groups.push_back(group.items());
    if (groups.back().size() < 2 || !std::ranges::all_of(groups.back(), &Field::is_scalar)) {
      group.refuse("expected two or more keys, as [a, b], or several such groups, as [[a, b], [c, d]]");
    }
  }
  return groups;
}

std::vector<Field> read_exclude(const Field& field) {
  std::vector<Field> entries = field.items();
  for (const Field& entry : entries) {
    if (entry.value->fields.empty()) {
      entry.refuse("expected the keys and values of the cases to drop, as [{variant: cpu, key_bytes: 8}]");
    }
  }
  return entries;
}

std::vector<Role> roles_of_tables(const Description& description, const std::vector<Field>& fields,
                                  const TablesContext& context) {
  const auto written = std::ranges::find(fields, "tables", &Field::key);
  if (!context.override && written == fields.end()) return description.roles_of_tables({});
  std::vector<Role> roles;
  for (const Field& item : (context.override ? *context.override : *written).items()) {
    const std::string& path = item.scalar();
    std::ranges::move(
        item.blame([&] { return description.roles_of_tables(find_tables(path, context.locate).path); }),
        std::back_inserter(roles));
  }
  return roles;
}

std::shared_ptr<const Description> with_user_names(const Description& description, std::vector<Field>& fields,
                                                   const TablesContext& tables) {
  std::vector<Role> roles;
  if (find_key(description, "args")) roles = declare_kernel_names(fields);
  if (description.roles_of_tables) roles = roles_of_tables(description, fields, tables);
  std::vector<std::string> keys;
  keys.reserve(fields.size());
  for (const Field& field : fields) {
    keys.push_back(field.key);
  }
  const auto named = extended(unowned(description), keys, roles);
  return std::ranges::count(keys, "module") != 0 ? with_buffers(named, keys) : named;
}

Benchmark read_benchmark(const Field& map, const Operators& operators, const TablesContext& tables) {
  if (!map.is_map()) {
    map.refuse("a benchmark is a map that starts like `- operator: scan`");
  }
  std::vector<Field> fields = flatten(map.value->fields);
  Benchmark benchmark{.location = map.location,
                      .description = with_user_names(read_operator(map, operators), fields, tables)};
  const Description& description = *benchmark.description;
  for (const Field& field : fields) {
    if (const std::optional<Key> key = find_key(description, field.key)) {
      benchmark.axes.push_back({.key = *key, .field = field});
    } else if (field.key == "name") {
      benchmark.name = field.showing(field.scalar());
    } else if (field.key == "together") {
      benchmark.together = read_together(field);
    } else if (field.key == "exclude") {
      benchmark.exclude = read_exclude(field);
    } else if (field.key == "include" && find_key(description, "module")) {
      benchmark.include = field;
    } else if (field.key != "operator") {
      if (find_key(description, "placement." + field.key)) {
        field.refuse("this is a role; indent it under `placement`");
      }
      field.refuse_key(benchmark_keys(description), description.name);
    }
  }
  return benchmark;
}

}  // namespace

Outline read_outline(const Field& document, const Operators& operators, const TablesContext& tables) {
  Outline outline;
  for (const Field& field : document.value->fields) {
    if (const std::optional<Key> key = find_common_key(field.key)) {
      outline.common.push_back({.key = *key, .field = field});
    } else if (is_benchmark_key(field.key, operators)) {
      field.refuse("this key belongs inside a benchmark, under `benchmarks`");
    } else if (field.key != "benchmarks") {
      std::vector<std::string> keys = names_of(common_parameters());
      keys.emplace_back("benchmarks");
      field.refuse_key(keys, "an experiment");
    }
  }
  const Field* benchmarks = document.find("benchmarks");
  if (benchmarks == nullptr) {
    throw InputError(
        fmt::format("{}: an experiment needs the key `benchmarks`, with a list of them under it, "
                    "in lines that end in LF or CRLF",
                    document.location.text()));
  }
  if (benchmarks->value->items.empty()) {
    benchmarks->refuse("expected a list of one or more benchmarks, each starting like `- operator: scan`");
  }
  for (const Field& benchmark : benchmarks->items()) {
    outline.benchmarks.push_back(read_benchmark(benchmark, operators, tables));
  }
  return outline;
}

}  // namespace opsweep::reader
