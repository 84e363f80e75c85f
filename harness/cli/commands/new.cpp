#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <system_error>

#include "harness/cli/arguments.hpp"
#include "harness/cli/python.hpp"
#include "harness/cli/text.hpp"
#include "harness/core/file.hpp"
#include "harness/core/installation.hpp"
#include "harness/core/nearest_word.hpp"
#include "harness/experiment/reader/axis.hpp"
#include "harness/results/json.hpp"
#include "harness/user_kernels/user_module.hpp"
#include "harness/yaml/document.hpp"
#include "harness/yaml/yaml_text.hpp"
#include "operators/query/starter.hpp"
#include "operators/registry.hpp"

namespace opsweep {
namespace {

namespace fs = std::filesystem;

/// Their texts, by their names.
using NewFiles = std::map<std::string, std::string>;

NewFiles files_from_template(const std::string& written) {
  const fs::path templates = installed_path("share/opsweep/examples/templates");
  std::set<std::string> names{"query"};
  for (const fs::path& file : fs::directory_iterator(templates)) names.insert(file.stem());
  const std::string name = lower_case(written);
  if (!names.contains(name)) {
    throw InputError(
        fmt::format("there is no start for `{}`; {}", written, suggest(name, {names.begin(), names.end()})));
  }
  NewFiles files;
  for (const std::string& file : {name + ".cu", name + ".yaml"}) files[file] = read_file(templates / file);
  return files;
}

NewFiles files_for_query(const std::string& query, const std::optional<std::string>& tables,
                         const std::optional<std::string>& scale_factor, const fs::path& folder) {
  const Description& description = **std::ranges::find(operator_descriptions(), "query",
                                                       [](const Description* each) { return each->name; });
  Case c(description, "auto");
  Json benchmark{{"operator", "query"}, {"query", "plan.yaml"}};
  try {
    c.set("query", std::make_shared<const Source>(
                       find_plan(query, {"."}, description.parameter("query").words, plan_of_sql)));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", query, error.what()));
  }
  if (tables) {
    const auto source =
        blaming("tables", [&] { return std::make_shared<const Source>(find_tables(*tables, {"."})); });
    c.set("tables", source);
    benchmark["tables"] = fs::relative(source->path, fs::absolute(folder)).string();
  }
  if (scale_factor) {
    c.set("scale_factor",
          reader::read_number(reader::parse_value("scale_factor", *scale_factor, "--scale-factor"),
                              description.parameter("scale_factor")));
  }
  c.resolve();
  if (!tables) benchmark["scale_factor"] = c.real("scale_factor");
  benchmark.update({{"variant", "auto"}, {"module", "query.cu"}});
  const query::Starter starter = query::starter_for(c);
  return {{"plan.yaml", starter.plan},
          {"query.cu", starter.kernels},
          {"query.yaml", "# Races query.cu against the kernels that opsweep generates from plan.yaml.\n" +
                             yaml_text(json_text({{"benchmarks", Json::array({benchmark})}}))}};
}

void write_new_files(const fs::path& folder, const NewFiles& files) {
  std::vector<std::string> paths;
  std::vector<fs::path> made;  // Each comes before the folder that holds it.
  try {
    for (const auto& [name, text] : files) {
      paths.push_back(folder / name);
      if (fs::exists(fs::symlink_status(paths.back())))
        throw InputError(fmt::format("{} exists already; nothing was written", paths.back()));
    }
    made.assign(paths.begin(), paths.end());
    for (fs::path above = folder; !above.empty() && !fs::exists(fs::symlink_status(above));
         above = above.parent_path())
      made.push_back(above);
    fs::create_directories(folder);
    for (const auto& [name, text] : files) create_file(folder / name, text);
  } catch (const std::system_error& error) {
    std::error_code absent;
    for (const fs::path& path : made) fs::remove(path, absent);
    throw InputError(fmt::format("cannot write to {}: {}", folder.string(), error.code().message()));
  }
  tell(fmt::format("wrote {} and {}; `opsweep plan` checks the last, and `opsweep run` runs it",
                   fmt::join(paths.begin(), paths.end() - 1, ", "), paths.back()));
}

}  // namespace

ExitStatus new_command(const Arguments& arguments) {
  CommandLine line(
      "opsweep new OPERATOR DIR\n       opsweep new query FILE.sql DIR [--tables FOLDER | --scale-factor N]",
      "Writes DIR/OPERATOR.cu, a working start for your own kernels, and an experiment that runs it.\n"
      "For a query, which may also be a plan or a shipped name, it writes DIR/plan.yaml too.");
  std::optional<std::string> tables;
  std::optional<std::string> scale_factor;
  line.add_options()("tables", optional_value(tables, "FOLDER"), "the query's imported tables")(
      "scale-factor", optional_value(scale_factor, "N"), "that of the generated tables; by default 1");
  if (!line.parse(arguments, 3)) return ExitStatus::success;

  const Arguments& operands = line.operands();
  const bool is_query = !operands.empty() && lower_case(operands.front()) == "query";
  if (!is_query && operands.size() > 2) line.refuse(fmt::format("unexpected argument '{}'", operands[2]));
  if (operands.size() != (is_query ? 3 : 2) || operands.back().empty())
    line.refuse(is_query ? "it needs a query's FILE and a DIR" : "it needs an OPERATOR and a DIR");
  if (!is_query && (tables || scale_factor)) line.refuse("only a query has tables");
  try {
    write_new_files(operands.back(), is_query
                                         ? files_for_query(operands[1], tables, scale_factor, operands.back())
                                         : files_from_template(operands.front()));
  } catch (const SettingError& error) {
    throw InputError(fmt::format("{}: {}", error.key(), error.what()));
  }
  return ExitStatus::success;
}

}  // namespace opsweep
