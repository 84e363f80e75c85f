#include "harness/experiment/source.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/core/nearest_word.hpp"
#include "harness/yaml/document.hpp"

namespace opsweep {

Source find_tables(const std::string& written, const Locator& locate) {
  Source tables;
  tables.label = tables.content_hash = written;
  std::error_code missing;
  tables.path = std::filesystem::canonical(locate(written), missing);
  if (missing || !std::filesystem::is_directory(tables.path))
    throw InputError("there is no such folder; it should hold an imported folder for each table");
  return tables;
}

Source find_plan(const std::string& written, const Locator& locate, const std::vector<std::string>& shipped,
                 const SqlReader& read_sql) {
  Source plan;
  const bool is_shipped = std::ranges::count(shipped, lower_case(written)) != 0;
  plan.label = plan.content_hash = is_shipped ? lower_case(written) : written;
  if (is_shipped) return plan;

  plan.path = std::filesystem::absolute(locate(written));
  const std::string ending = lower_case(plan.path.extension().string());
  if (ending == ".sql" && read_sql) {
    plan.plan = read_sql(plan.path);
  } else if (ending == ".yaml" || ending == ".yml") {
    plan.plan = reader::read_document_text(plan.path);
  } else {
    throw InputError(
        fmt::format("expected a .sql file, a .yaml plan or a shipped query; {}", suggest(written, shipped)));
  }
  return plan;
}

}  // namespace opsweep
