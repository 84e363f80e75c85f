#include "harness/experiment/experiment.hpp"

#include <fmt/format.h>

#include <unordered_set>
#include <utility>

#include "harness/experiment/reader/expansion.hpp"
#include "harness/experiment/reader/grid.hpp"
#include "harness/experiment/reader/outline.hpp"
#include "harness/yaml/document.hpp"

namespace opsweep {
namespace {

using namespace reader;

/// Counts first, so that a sweep that is too large is refused before any value is made or file is read.
std::vector<Grid> grids_within_limit(const Outline& outline) {
  std::vector<Grid> grids;
  std::uint64_t points = 0;
  for (const Benchmark& benchmark : outline.benchmarks) {
    const Grid& grid = grids.emplace_back(benchmark, outline.common);
    points += grid.size();
    if (points > max_cases) {
      std::vector<std::string> sizes;
      for (const Axis& axis : grid.axes()) {
        if (axis.is_swept()) {
          sizes.push_back(fmt::format("; {} has {} values", axis.field.key, axis.size()));
        }
      }
      throw InputError(
          fmt::format("{}: this benchmark takes the experiment past the limit of 1,000,000 cases{}",
                      benchmark.location.text(), fmt::join(sizes, "")));
    }
  }
  return grids;
}

Experiment experiment_in(const Field& document, const Locator& locator,
                         const std::vector<const Description*>& operators,
                         const std::vector<std::string>& overrides, const SqlReader& read_sql) {
  TablesContext tables{locator};
  for (const std::string& assignment : overrides) {
    if (Field field = parse_assignment(assignment); field.key == "tables") tables.override = std::move(field);
  }
  Outline outline = read_outline(document, operators, tables);
  for (const std::string& assignment : overrides) {
    apply_override(outline, assignment);
  }
  for (Benchmark& benchmark : outline.benchmarks) {
    add_module_variant(benchmark);
  }
  const std::vector<Grid> grids = grids_within_limit(outline);

  ColumnReader columns(locator, read_sql);
  // A top-level setting is checked even if every benchmark replaces it.
  for (const Axis& axis : outline.common) {
    static_cast<void>(axis.values(columns));
  }
  Experiment experiment;
  std::unordered_set<std::string> ids;
  for (std::size_t i = 0; i < grids.size(); ++i) {
    columns.read_include(outline.benchmarks[i].include);
    expand(outline.benchmarks[i], grids[i], columns, [&](Case c) {
      experiment.warnings.insert(c.warnings().begin(), c.warnings().end());
      if (ids.insert(c.id()).second) {
        experiment.cases.push_back(std::move(c));
      }
    });
  }
  if (experiment.cases.empty()) {
    outline.benchmarks.front().exclude.front().refuse("no case is left to run");
  }
  experiment.warnings.insert(columns.warnings().begin(), columns.warnings().end());
  experiment.resolved_json = to_json(outline);
  experiment.json_with_paths = [outline, paths = columns.paths()](const PathRewrite& rewrite) {
    std::map<const Node*, std::string> texts;
    for (const auto& [node, path] : paths) {
      texts[node.get()] = rewrite(path);
    }
    return to_json(outline, texts);
  };
  for (const auto& [node, file] : columns.paths()) experiment.files.push_back(file);
  experiment.locator = locator;
  return experiment;
}

}  // namespace

Experiment read_experiment(const std::filesystem::path& file,
                           const std::vector<const Description*>& operators,
                           const std::vector<std::string>& overrides, const SqlReader& read_sql) {
  return experiment_in(read_document(file), {file.parent_path()}, operators, overrides, read_sql);
}

Experiment read_resolved(const std::string& json, const Locator& locator,
                         const std::vector<const Description*>& operators, const SqlReader& read_sql) {
  return experiment_in(parse_document(json, "the saved experiment", false), locator, operators, {}, read_sql);
}

}  // namespace opsweep
