#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/experiment/axis.hpp"
#include "harness/experiment/description.hpp"
#include "harness/experiment/field.hpp"

namespace opsweep::reader {

/// A benchmark whose keys are known to be valid, and whose values are still as they were written.
struct Benchmark {
  Location location;
  std::optional<Field> name;
  const Description* description = nullptr;
  std::vector<Axis> axes;
  std::vector<std::vector<Field>> together;  ///< Groups of key names.
  std::vector<Field> exclude;                ///< A map an entry.
  std::set<std::string> overridden;          ///< The keys that `--set` gave.
};

/// An experiment before any axis is expanded.
struct Outline {
  std::vector<Axis> common;
  std::vector<Benchmark> benchmarks;
};

Outline read_outline(const Field& document, const std::vector<const Description*>& operators);

/// Applies the KEY=VALUE of one `--set` to every benchmark whose operator has the key.
void apply_override(Outline& outline, const std::string& assignment);

/// JSON that reads back as the same experiment.
std::string to_json(const Outline& outline);

}  // namespace opsweep::reader
