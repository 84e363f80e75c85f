#include "harness/experiment/parameters.hpp"

namespace opsweep {

Parameter rows_parameter(std::string name, std::string help, std::int64_t default_rows) {
  return {.name = std::move(name),
          .help = std::move(help),
          .default_value = default_rows,
          .max = std::int64_t{1} << 40};
}

Parameter share_parameter(std::string name, std::string help, double default_share) {
  return {.name = std::move(name),
          .kind = ValueKind::real,
          .help = std::move(help),
          .default_value = default_share,
          .max = 1};
}

Parameter column_parameter(std::string name, std::string help) {
  return {.name = std::move(name), .kind = ValueKind::column, .help = std::move(help)};
}

Parameter word_parameter(std::string name, std::string help, std::vector<std::string> words, Effect effect) {
  return {.name = std::move(name),
          .kind = ValueKind::word,
          .help = std::move(help),
          .default_value = words.front(),
          .words = std::move(words),
          .effect = effect};
}

Parameter width_parameter(std::string name, std::string help, std::vector<std::int64_t> allowed) {
  return {.name = std::move(name),
          .help = std::move(help) + " (by default the widest column file's, else 4)",
          .allowed = std::move(allowed)};
}

Parameter auto_parameter(std::string name, std::string help, std::int64_t min, std::int64_t max,
                         Effect effect) {
  return {.name = std::move(name),
          .help = std::move(help),
          .default_value = "auto",
          .min = static_cast<long double>(min),
          .max = static_cast<long double>(max),
          .words = {"auto"},
          .effect = effect};
}

Parameter auto_parameter(std::string name, std::string help, std::vector<std::int64_t> allowed,
                         Effect effect) {
  Parameter parameter =
      auto_parameter(std::move(name), std::move(help), allowed.front(), allowed.back(), effect);
  parameter.allowed = std::move(allowed);
  return parameter;
}

Parameter zipf_parameter(std::string help) {
  return {.name = "zipf", .kind = ValueKind::real, .help = std::move(help), .default_value = 0.0, .max = 10};
}

}  // namespace opsweep
