#pragma once

#include <string>

namespace opsweep {

/// An experiment's JSON laid out as people write YAML: a line for each key of a benchmark.
std::string yaml_text(const std::string& experiment_json);

}  // namespace opsweep
