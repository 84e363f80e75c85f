#include "operators/query/binding/bound_query.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/core/nearest_word.hpp"
#include "operators/query/binding/outputs.hpp"
#include "ptx/pipeline.hpp"

namespace opsweep::query {
namespace {

static_assert(kMaxTablesInPlan <= kMaxPipelines);

class PipelineBinder {
 public:
  PipelineBinder(Query& query, const Catalog& catalog) : query_(query), catalog_(catalog) {}

  /// Adds the table's pipeline, and returns it with the tables that it joins.
  Scope bind(const TableName& name, const std::vector<PlanStep>& steps, std::size_t parent) {
    if (std::ranges::any_of(query_.pipelines,
                            [&](const Pipeline& p) { return lower_case(p.alias) == lower_case(name.alias); }))
      throw InputError(
          fmt::format("two tables are called `{0}`; rename one, as in `{0} as {0}2`", name.alias));
    const std::size_t index = query_.pipelines.size();
    query_.pipelines.push_back({name.alias, &catalog_.table(name.table), parent});
    Scope scope{query_.fields, {{name.alias, query_.pipelines.back().table, index}}};
    for (const PlanStep& step : steps) {
      std::vector<Expression> filters = filters_in(step.condition);
      if (step.joined) {
        const Scope inner = bind(*step.joined, step.steps, index);
        std::ranges::copy(inner.members, std::back_inserter(scope.members));
        naming(step.condition, [&] { add_join(index, scope, inner.members.front(), filters); });
      }
      for (const Expression& filter : filters) naming(filter, [&] { add_filter(index, scope, filter); });
    }
    return scope;
  }

 private:
  /// Takes the equality that it joins on out of `conditions`.
  void add_join(std::size_t index, const Scope& scope, const Scope::Member& joined,
                std::vector<Expression>& conditions) {
    const auto is_earlier = [&](const Expression* column) {
      return scope.owner(*column).pipeline < joined.pipeline;
    };
    for (auto equality = conditions.begin(); equality != conditions.end(); ++equality) {
      for (std::size_t side = 0; side < 2 && equality->is("="); ++side) {
        const Expression& key = equality->operands[side];
        const Expression& sought = equality->operands[1 - side];
        if (key.kind != Expression::Kind::column || scope.owner(key).pipeline != joined.pipeline ||
            !joined.table->column(key.name).column.statistics->is_unique ||
            !std::ranges::all_of(sought.columns(), is_earlier))
          continue;
        Pipeline& pipeline = query_.pipelines[joined.pipeline];
        Step step{{},
                  joined.pipeline,
                  pipeline.selectivity(),
                  fmt::format("join {} on {}", joined.alias, equality->text())};
        std::tie(step.term, pipeline.key) = aligned(scope.bind(sought), scope.bind(key));
        query_.pipelines[index].steps.push_back(std::move(step));
        conditions.erase(equality);
        return;
      }
    }
    throw InputError(
        fmt::format("only a join to a unique key is supported, and this equates no unique column of {} with "
                    "a value of the tables before it",
                    joined.alias));
  }

  void add_filter(std::size_t index, const Scope& scope, const Expression& filter) {
    const Term term = scope.condition(filter);
    if (term == constant(1)) return;
    if (term.op == Term::Op::within && term.operands[0].op == Term::Op::field) {
      Field& field = query_.fields[term.operands[0].value];
      if (field.pipeline == index) field.bounds = {term.ranges.front().low, term.ranges.back().high};
    }
    query_.pipelines[index].steps.push_back({term, {}, term.selectivity(), "where " + filter.text()});
  }

  Query& query_;
  const Catalog& catalog_;
};

/// Has every joined table carry what the pipelines above it use.
void carry_fields(Query& query) {
  const auto use = [&](const Term& term, std::size_t user) {
    for (const std::size_t field : term.fields()) {
      for (std::size_t at = query.fields[field].pipeline; at != user; at = query.pipelines[at].parent) {
        std::vector<std::size_t>& carried = query.pipelines[at].carried;
        if (std::ranges::count(carried, field) == 0) carried.push_back(field);
      }
    }
  };
  for (std::size_t index = 0; index < query.pipelines.size(); ++index) {
    for (const Step& step : query.pipelines[index].steps) use(step.term, index);
  }
  for (const Term& key : query.keys) use(key, 0);
  for (const Aggregate& aggregate : query.aggregates) use(aggregate.term, 0);
}

void list_inputs(Query& query) {
  for (const Pipeline& pipeline : query.pipelines) {
    if (std::ranges::count(query.inputs, pipeline.table, &Query::Input::table) != 0) continue;
    std::vector<const StoredColumn*> columns;
    for (const Field& field : query.fields) {
      if (query.pipelines[field.pipeline].table == pipeline.table &&
          std::ranges::count(columns, field.stored) == 0)
        columns.push_back(field.stored);
    }
    // An input has its length from a column.
    if (columns.empty()) columns.push_back(&pipeline.table->column(pipeline.table->column_names().front()));
    if (columns.size() > kMaxPipelineColumns)
      throw InputError(fmt::format("a query may read at most {} columns of a table", kMaxPipelineColumns));
    query.inputs.push_back({pipeline.table, std::move(columns)});
  }
}

}  // namespace

double Pipeline::selectivity() const {
  double share = 1;
  for (const Step& step : steps) share *= step.selectivity;
  return share;
}

Query Query::bind(const Plan& plan, const Catalog& catalog) {
  Query query{.limit = plan.limit};
  bind_outputs(plan, PipelineBinder(query, catalog).bind(plan.from.front(), plan.steps, 0), query);
  carry_fields(query);
  list_inputs(query);
  return query;
}

const Query::Input& Query::input(const Table& table) const {
  return *std::ranges::find(inputs, &table, &Input::table);
}

std::size_t Query::column_of(std::size_t field) const {
  const auto& columns = input(*pipelines[fields[field].pipeline].table).columns;
  return std::ranges::find(columns, fields[field].stored) - columns.begin();
}

std::optional<std::size_t> Query::carrier(std::size_t field, std::size_t pipeline) const {
  std::size_t at = fields[field].pipeline;
  if (at == pipeline) return std::nullopt;
  while (pipelines[at].parent != pipeline) at = pipelines[at].parent;
  return at;
}

std::vector<Expression> filters_in(const Expression& condition) {
  std::vector<std::set<std::string>> subjects;
  std::vector<std::vector<Expression>> groups;
  for (Expression& part : condition.split("and")) {
    std::set<std::string> subject;
    for (const Expression* column : part.columns()) subject.insert(lower_case(column->text()));
    const bool may_be_join = part.is("=") && subject.size() > 1;
    const std::size_t index =
        may_be_join ? groups.size() : std::ranges::find(subjects, subject) - subjects.begin();
    if (index == groups.size()) {
      subjects.push_back(may_be_join ? std::set<std::string>{""} : subject);
      groups.emplace_back();
    }
    groups[index].push_back(std::move(part));
  }
  std::vector<Expression> filters;
  filters.reserve(groups.size());
  for (std::vector<Expression>& group : groups) filters.push_back(joined("and", std::move(group)));
  return filters;
}

}  // namespace opsweep::query
