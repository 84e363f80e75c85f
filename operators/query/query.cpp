#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "harness/core/content_hash.hpp"
#include "harness/core/file.hpp"
#include "harness/core/installation.hpp"
#include "harness/core/nearest_word.hpp"
#include "harness/experiment/parameters.hpp"
#include "operators/query/query_case.hpp"
#include "operators/query/reference.hpp"
#include "operators/query/starter.hpp"

namespace opsweep {
namespace query {
namespace {

std::filesystem::path shipped_folder() { return installed_path("share/opsweep/queries"); }

std::vector<std::string> shipped_names() {
  std::vector<std::string> names;
  std::error_code missing;
  for (std::filesystem::path file :
       std::filesystem::recursive_directory_iterator(shipped_folder(), missing)) {
    if (file.extension() == ".yaml")
      names.push_back(file.replace_extension().lexically_relative(shipped_folder()));
  }
  std::ranges::sort(names);
  return names;
}

std::vector<Role> roles_of_tables(const std::filesystem::path& folder) {
  std::vector<Role> roles;
  for (const Table& table : (folder.empty() ? star_schema(1, 0) : imported_catalog(folder)).tables)
    roles.push_back({.name = table.name(), .columns = table.column_names()});
  return roles;
}

/// A sweep has many cases for each query, and each would bind it again.
std::shared_ptr<const ResolvedQuery> resolved(const Source& written, const Catalog& catalog) {
  static std::mutex mutex;
  static std::map<std::tuple<std::string, std::string, const Catalog*>, std::shared_ptr<const ResolvedQuery>>
      known;
  const std::scoped_lock lock(mutex);
  auto& found = known[{written.label, written.plan, &catalog}];
  if (found) return found;

  const bool is_shipped = written.path.empty();
  const std::string yaml =
      is_shipped ? read_file(shipped_folder() / (written.label + ".yaml")) : written.plan;
  const bool has_lines = !is_shipped && lower_case(written.path.extension().string()) != ".sql";
  const Plan plan = with_steps(Plan::parse(yaml, written.label, has_lines), catalog);
  auto made = std::make_shared<ResolvedQuery>();
  made->label = written.label;
  made->path = written.path;
  made->query = Query::bind(plan, catalog);
  made->plan = plan.yaml();
  made->content_hash = hash_of_bytes(made->plan);
  made->order = plan.order();
  return found = made;
}

/// The folder, known by the columns that the query reads.
std::shared_ptr<const Source> with_hash(Source tables, const Query& query) {
  std::vector<std::string> hashes;
  tables.data.clear();
  for (const Query::Input& input : query.inputs) {
    for (const StoredColumn* column : input.columns) {
      FileRead& file = tables.data.emplace_back(*column->file);
      file.label = std::filesystem::path(tables.label) / file.label;
      hashes.push_back(file.content_hash);
    }
  }
  tables.content_hash = hash_of_parts(hashes);
  return std::make_shared<const Source>(std::move(tables));
}

void resolve(Case& c) {
  const auto* written = setting_of<Source>(c, "query");
  if (written == nullptr)
    throw SettingError("query",
                       "it is missing; give a .sql file, a plan, or a shipped name such as ssb/q2.1");
  const auto* tables = setting_of<Source>(c, "tables");
  if (tables != nullptr && c.given("scale_factor"))
    throw SettingError("scale_factor", "it shapes generated data, but tables is given");
  if (tables == nullptr && written->path.empty() && !written->label.starts_with("ssb/"))
    throw SettingError("query",
                       "only the Star Schema Benchmark's tables are generated; import this query's, and name "
                       "their folder in `tables`");
  const Catalog& catalog = tables != nullptr
                               ? *blaming("tables", [&] { return &imported_catalog(tables->path); })
                               : star_schema(c.real("scale_factor"), c.count("seed"));
  const auto plan = blaming("query", [&] { return resolved(*written, catalog); });
  const Query& query = plan->query;
  c.derive("query", plan);
  if (tables != nullptr) {
    c.derive("tables", with_hash(*tables, query));
    c.drop("scale_factor");
  }
  if (c.has("loading") && c.word("loading") == "eager") c.drop("queue_below");
  c.keep_inputs([&](const Role& role, std::string_view column) {
    return std::ranges::any_of(query.inputs, [&](const Query::Input& input) {
      const auto is_named = [&](const StoredColumn* stored) { return stored->column.name == column; };
      return input.table->name() == role.name &&
             (column.empty() || std::ranges::any_of(input.columns, is_named));
    });
  });
}

Description describe() {
  std::vector<Parameter> parameters{
      {.name = "query", .kind = ValueKind::plan, .help = "What to run", .words = shipped_names()},
      {.name = "tables",
       .kind = ValueKind::tables,
       .help = "Holds an imported folder for each table, in place of the generated ones"},
      {.name = "scale_factor",
       .kind = ValueKind::real,
       .help = "Generates the Star Schema Benchmark, with 6,000,000 lines for each unit",
       .default_value = 1.0,
       .max = 50'000},
      word_parameter("loading", "Reads a column only where a row is live, or reads every column whole",
                     {"lazy", "eager"}, Effect::method),
      {.name = "queue_below",
       .kind = ValueKind::real,
       .help = "The live share of rows below which they are gathered in a queue",
       .default_value = 0.025,
       .max = 1,
       .effect = Effect::tuning}};
  return {
      .name = "query",
      .help = "One large table through filters, joins on keys and a group-by",
      .variants = {{.name = "auto",
                    .help = "One kernel for each table, generated from the plan",
                    .make = make_gpu_query,
                    .settings = {"loading", "queue_below"},
                    .reads_packed = true},
                   {"cpu", "Vectorised, on many threads", make_cpu_query, Processor::cpu}},
      .parameters = std::move(parameters),
      .answers = {"rows"},
      .resolve = resolve,
      .roles_of_tables = roles_of_tables,
  };
}

class QueryOperator final : public Operator {
 public:
  QueryOperator() : Operator(with_user_variant(describe(), query_contract())) {}

  [[nodiscard]] std::vector<Column> columns(const Case& c, const Role& role) const override {
    std::vector<Column> all;
    for (const Query::Input& input : resolved_query(c).query.inputs) {
      if (input.table->name() != role.name) continue;
      for (const StoredColumn* stored : input.columns) all.emplace_back(stored->column).table = input.table;
    }
    return all;
  }

  [[nodiscard]] Reference reference(const Case& c, const Inputs& /*inputs*/) const override {
    return reference_of(resolved_query(c).query);
  }
  [[nodiscard]] std::vector<std::string> reference_settings() const override { return {"query", "tables"}; }

  [[nodiscard]] u64 reference_bytes(const Case& c) const override {
    constexpr u64 kBytesInMap = 64;
    u64 bytes = 0;
    for (const Pipeline& pipeline : std::span(resolved_query(c).query.pipelines).subspan(1))
      bytes += kBytesInMap * pipeline.table->rows();
    return bytes;
  }

  [[nodiscard]] std::string order_of_steps(const Case& c) const override { return resolved_query(c).order; }

  void revise(Work& work, const Case& c, const Answers& /*answers*/) const override {
    work.skips_values = !c.has("loading") || c.word("loading") == "lazy";
  }
};

}  // namespace

const ResolvedQuery& resolved_query(const Case& c) { return *setting_of<ResolvedQuery>(c, "query"); }

Starter starter_for(const Case& c) {
  const ResolvedQuery& plan = resolved_query(c);
  return {plan.plan, kernel_source(plan.query, Layout(plan.query, kAnyGroupBytes), kernel_options(c, {}))};
}

KernelOptions kernel_options(const Case& c, const GpuLimits& gpu) {
  return {gpu, c.word("loading") == "eager", c.optional_real("queue_below").value_or(0)};
}

}  // namespace query

const Operator& query_operator() {
  static const query::QueryOperator instance;
  return instance;
}

}  // namespace opsweep
