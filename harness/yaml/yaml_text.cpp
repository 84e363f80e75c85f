#include "harness/yaml/yaml_text.hpp"

#include <yaml-cpp/yaml.h>

namespace opsweep {

std::string yaml_text(const std::string& experiment_json) {
  YAML::Node experiment = YAML::Load(experiment_json);
  experiment.SetStyle(YAML::EmitterStyle::Block);
  experiment["benchmarks"].SetStyle(YAML::EmitterStyle::Block);
  for (YAML::Node benchmark : experiment["benchmarks"]) benchmark.SetStyle(YAML::EmitterStyle::Block);
  return YAML::Dump(experiment) + '\n';
}

}  // namespace opsweep
