// Chooses the steps of a plan that only lists its tables and conditions.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "operators/query/binding/bound_query.hpp"

namespace opsweep::query {
namespace {

/// It has a bit for each table in `from`.
using TableSet = u32;

/// Takes out of an `or` what all its branches have, as TPC-H Q19 has its join.
std::vector<Expression> factored(const Expression& condition) {
  std::vector<std::vector<Expression>> branches;
  for (const Expression& branch : condition.split("or")) branches.push_back(branch.split("and"));
  std::vector<Expression> parts;
  for (const Expression& part : branches.front()) {
    if (std::ranges::all_of(branches,
                            [&](const auto& branch) { return std::ranges::count(branch, part) != 0; }))
      parts.push_back(part);
  }
  std::vector<Expression> rests;
  for (std::vector<Expression>& branch : branches) {
    std::erase_if(branch, [&](const Expression& part) { return std::ranges::count(parts, part) != 0; });
    if (branch.empty()) return parts;
    rests.push_back(joined("and", std::move(branch)));
  }
  parts.push_back(joined("or", std::move(rests)));
  return parts;
}

class Planner {
 public:
  Planner(const Plan& plan, const Catalog& catalog) : from_(plan.from) {
    for (const TableName& name : from_)
      scope_.members.push_back({name.alias, &catalog.table(name.table), scope_.members.size()});
    if (!plan.where) return;
    std::vector<Expression> parts;
    for (const Expression& part : plan.where->split("and"))
      std::ranges::move(factored(part), std::back_inserter(parts));
    for (const Expression& part : std::vector(parts)) naming(part, [&] { add_implied(part, parts); });
    conditions_ = filters_in(joined("and", std::move(parts)));
  }

  /// The largest table from which all others can be reached streams past them.
  std::pair<TableName, std::vector<PlanStep>> choose() {
    std::vector<std::size_t> by_size(from_.size());
    std::iota(by_size.begin(), by_size.end(), 0);
    std::ranges::stable_sort(by_size, std::greater{},
                             [&](std::size_t i) { return scope_.members[i].table->rows(); });
    for (const std::size_t root : by_size) {
      if (link_from(root) == (TableSet{1} << from_.size()) - 1) return {from_[root], steps_of(root).steps};
    }
    const std::size_t stray = std::countr_one(link_from(by_size.front()));
    throw InputError(
        fmt::format("only a join to a unique key is supported, and no condition equates a unique column of "
                    "{} with a value of {} or a table joined to it",
                    from_[stray].alias, from_[by_size.front()].alias));
  }

 private:
  struct Link {
    std::size_t parent;
    std::size_t table;
    const Expression* condition;
    const StoredColumn* key;
  };
  struct Branch {
    std::vector<PlanStep> steps;
    TableSet tables;
    double selectivity = 1;
  };
  struct Candidate {
    PlanStep step;
    TableSet needs;
    TableSet adds;
    double selectivity;
    double cost = 1;
  };

  [[nodiscard]] TableSet tables_of(const Expression& e) const {
    TableSet tables = 0;
    for (const Expression* column : e.columns()) tables |= TableSet{1} << scope_.owner(*column).pipeline;
    return tables;
  }

  /// Where every branch of an `or` across tables tests a table, one of those tests must hold for its rows.
  void add_implied(const Expression& condition, std::vector<Expression>& parts) const {
    if (!condition.is("or") || std::popcount(tables_of(condition)) < 2) return;
    for (std::size_t table = 0; table < from_.size(); ++table) {
      std::vector<Expression> tests;
      for (const Expression& branch : condition.operands) {
        std::vector<Expression> own = branch.split("and");
        std::erase_if(own, [&](const Expression& part) { return tables_of(part) != TableSet{1} << table; });
        if (!own.empty()) tests.push_back(joined("and", std::move(own)));
      }
      if (tests.size() == condition.operands.size()) parts.push_back(joined("or", std::move(tests)));
    }
  }

  /// Follows equalities to unique keys, the nearest tables first, and returns those that it reaches.
  TableSet link_from(std::size_t root) {
    links_.clear();
    TableSet reached = TableSet{1} << root;
    for (std::size_t next = 0; next <= links_.size(); ++next) {
      const std::size_t parent = next == 0 ? root : links_[next - 1].table;
      for (const Expression& condition : conditions_) {
        for (std::size_t side = 0; side < 2 && condition.is("="); ++side) {
          const Expression& key = condition.operands[side];
          if (key.kind != Expression::Kind::column || (tables_of(key) & reached) != 0 ||
              tables_of(condition.operands[1 - side]) != TableSet{1} << parent)
            continue;
          const Scope::Member& owner = scope_.owner(key);
          const StoredColumn& stored = owner.table->column(key.name);
          if (!stored.column.statistics->is_unique) continue;
          links_.push_back({parent, owner.pipeline, &condition, &stored});
          reached |= tables_of(key);
        }
      }
    }
    return reached;
  }

  Branch steps_of(std::size_t table) {
    // A bitmap of more keys does not fit shared memory, and costs several times as much to test.
    constexpr i64 kCheapKeys = 1'500'000;
    std::vector<Candidate> candidates;
    TableSet below = TableSet{1} << table;
    for (const Link& link : links_) {
      if (link.parent != table) continue;
      Branch branch = steps_of(link.table);
      const Statistics& keys = *link.key->column.statistics;
      below |= branch.tables;
      candidates.push_back({{*link.condition, from_[link.table], std::move(branch.steps)},
                            0,
                            branch.tables,
                            branch.selectivity,
                            i128{keys.max} - keys.min < kCheapKeys ? 1.0 : 4.0});
    }
    for (const Expression& condition : conditions_) {
      const TableSet needs = naming(condition, [&] { return tables_of(condition); });
      if ((needs & ~below) != 0 || std::ranges::count(links_, &condition, &Link::condition) != 0 ||
          !placed_.insert(&condition).second)
        continue;
      candidates.push_back({{condition}, needs, 0, naming(condition, [&] {
                                                     return scope_.condition(condition);
                                                   }).selectivity()});
    }

    Branch branch{.tables = TableSet{1} << table};
    while (!candidates.empty()) {
      const auto best = std::ranges::max_element(candidates, {}, [&](const Candidate& each) {
        return (each.needs & ~branch.tables) != 0 ? -1 : (1 - each.selectivity) / each.cost;
      });
      branch.steps.push_back(std::move(best->step));
      branch.tables |= best->adds;
      branch.selectivity *= best->selectivity;
      candidates.erase(best);
    }
    return branch;
  }

  std::vector<TableName> from_;
  std::vector<Field> fields_;
  Scope scope_{fields_};
  std::vector<Expression> conditions_;
  std::vector<Link> links_;
  std::set<const Expression*> placed_;
};

}  // namespace

Plan with_steps(Plan plan, const Catalog& catalog) {
  if (plan.from.size() == 1 && !plan.where) return plan;
  auto [table, steps] = Planner(plan, catalog).choose();
  plan.from = {std::move(table)};
  plan.steps = std::move(steps);
  plan.where.reset();
  return plan;
}

}  // namespace opsweep::query
