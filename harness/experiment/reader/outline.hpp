#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/experiment/description.hpp"
#include "harness/experiment/reader/axis.hpp"
#include "harness/yaml/field.hpp"

namespace opsweep::reader {

/// A benchmark whose keys are known to be valid, and whose values are still as they were written.
struct Benchmark {
  Location location;
  std::optional<Field> name;
  std::shared_ptr<const Description> description;
  std::vector<Axis> axes;
  std::optional<Field> include;              ///< A list, but no axis.
  std::vector<std::vector<Field>> together;  ///< Groups of key names.
  std::vector<Field> exclude;                ///< A map an entry.
  std::set<std::string> overridden;          ///< The keys that `--set` gave.
};

/// An experiment before any axis is expanded.
struct Outline {
  std::vector<Axis> common;
  std::vector<Benchmark> benchmarks;
};

/// What decides the roles of a benchmark whose inputs are the tables in a folder.
struct TablesContext {
  Locator locate;
  std::optional<Field> override{};
};

Outline read_outline(const Field& document, const std::vector<const Description*>& operators,
                     const TablesContext& tables);

/// Reads the KEY=VALUE of one `--set`.
Field parse_assignment(const std::string& assignment);

/// Applies the KEY=VALUE of one `--set` to every benchmark whose operator has the key.
void apply_override(Outline& outline, const std::string& assignment);

/// Takes a key that is no longer swept out of its `together` group.
void leave_together(Benchmark& benchmark, const std::string& key);

bool has_module(const Benchmark& benchmark);

/// Makes `module` one of the variants of a benchmark that gives one, unless `--set` has chosen the variants.
void add_module_variant(Benchmark& benchmark);

/// JSON that reads back as the same experiment. `texts` replace the values of those nodes.
std::string to_json(const Outline& outline, const std::map<const Node*, std::string>& texts = {});

}  // namespace opsweep::reader
