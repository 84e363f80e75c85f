// The query, one row at a time, with the standard library's maps and with every overflow looked for.
#include "operators/query/reference.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <unordered_map>

#include "harness/relation/column_values.hpp"
#include "operators/query/answer.hpp"

namespace opsweep::query {
namespace {

struct ReferenceData {
  const Query& query;
  std::deque<ColumnValues> fields{};
  /// For each joined table: the rows that have passed its steps, by their keys.
  std::vector<std::unordered_map<i64, u64>> rows_by_key{query.pipelines.size()};
  /// For each field: the sectors in which its table's scan has looked at a value.
  std::vector<u64> sectors = std::vector<u64>(query.fields.size());
  std::atomic<bool> has_overflowed = false;
};

/// One thread's place in the tables.
class RowWalker {
 public:
  RowWalker(ReferenceData& data, std::size_t scanned)
      : data_(data),
        scanned_(scanned),
        rows_(data.query.pipelines.size()),
        sector_ends_(data.sectors.size()),
        sectors_(data.sectors.size()) {}

  /// It also finds the row's partners in the tables that it joins.
  bool passes(std::size_t pipeline, u64 row) {
    rows_[pipeline] = row;
    return std::ranges::all_of(data_.query.pipelines[pipeline].steps, [&](const Step& step) {
      const i64 value = evaluate(step.term);
      if (!step.joined) return value != 0;
      const auto& partners = data_.rows_by_key[*step.joined];
      const auto partner = partners.find(value);
      return partner != partners.end() && passes(*step.joined, partner->second);
    });
  }

  i64 field(std::size_t index) {
    const Field& field = data_.query.fields[index];
    const u64 row = rows_[field.pipeline];
    if (field.pipeline == scanned_ && row >= sector_ends_[index]) {
      sector_ends_[index] = round_up(row + 1, kSectorBytes / field.stored->column.value_bytes());
      ++sectors_[index];
    }
    return data_.fields[index][row];
  }

  i64 evaluate(const Term& term) {
    const auto operand = [&](std::size_t i) { return evaluate(term.operands[i]); };
    const auto holds = [&](const Term& condition) { return evaluate(condition) != 0; };
    switch (term.op) {
      case Term::Op::field:
        return field(term.value);
      case Term::Op::constant:
        return term.value;
      case Term::Op::add:
        return checked(i128{operand(0)} + operand(1));
      case Term::Op::subtract:
        return checked(i128{operand(0)} - operand(1));
      case Term::Op::multiply:
        return checked(i128{operand(0)} * operand(1));
      case Term::Op::less:
        return i64{operand(0) < operand(1)};
      case Term::Op::equal:
        return i64{operand(0) == operand(1)};
      case Term::Op::within: {
        const i64 value = operand(0);
        const auto range = std::ranges::lower_bound(term.ranges, value, {}, &Range::high);
        return i64{range != term.ranges.end() && range->low <= value};
      }
      case Term::Op::recode:
        return term.codes[operand(0)];
      case Term::Op::all:
        return i64{std::ranges::all_of(term.operands, holds)};
      case Term::Op::any:
        return i64{std::ranges::any_of(term.operands, holds)};
      case Term::Op::negation:
        return i64{operand(0) == 0};
      case Term::Op::choice:
        return operand(operand(0) != 0 ? 1 : 2);
      default:
        throw std::logic_error("only the variants take values apart");
    }
  }

  void add_sectors() const {
    for (std::size_t i = 0; i < sectors_.size(); ++i) data_.sectors[i] += sectors_[i];
  }

 private:
  i64 checked(i128 value) {
    if (value != static_cast<i64>(value)) data_.has_overflowed = true;
    return static_cast<i64>(value);
  }

  ReferenceData& data_;
  std::size_t scanned_;
  std::vector<u64> rows_;
  std::vector<u64> sector_ends_;
  std::vector<u64> sectors_;
};

/// Each thread has `take` add the rows that pass to a Part of its own, which then goes to `merge`.
template <class Part, class Take, class Merge>
void scan_rows(ReferenceData& data, std::size_t pipeline, Take take, Merge merge) {
  const u64 rows = data.query.pipelines[pipeline].table->rows();
#pragma omp parallel
  {
    RowWalker walker(data, pipeline);
    Part part;
#pragma omp for schedule(monotonic : dynamic, 1 << 14) nowait
    for (u64 row = 0; row < rows; ++row) {
      if (walker.passes(pipeline, row)) take(walker, row, part);
    }
#pragma omp critical(query_reference)
    {
      walker.add_sectors();
      merge(part);
    }
  }
}

void index_rows(ReferenceData& data, std::size_t index) {
  const Pipeline& pipeline = data.query.pipelines[index];
  using Keys = std::vector<std::pair<i64, u64>>;
  scan_rows<Keys>(
      data, index,
      [&](RowWalker& walker, u64 row, Keys& keys) {
        keys.emplace_back(walker.evaluate(pipeline.key), row);
        for (const std::size_t field : pipeline.carried) walker.field(field);
      },
      [&](const Keys& keys) { data.rows_by_key[index].insert(keys.begin(), keys.end()); });
}

i128 combined(Aggregate::Kind kind, i128 a, i128 b) {
  if (kind == Aggregate::Kind::min) return std::min(a, b);
  return kind == Aggregate::Kind::max ? std::max(a, b) : a + b;
}

Groups group_rows(ReferenceData& data) {
  const Query& query = data.query;
  using GroupMap = std::map<std::vector<i64>, std::vector<i128>>;
  struct Part {
    GroupMap groups;
    std::vector<i64> key;
    std::vector<i128> values;
  };
  const auto add = [&](GroupMap& groups, const std::vector<i64>& key, const std::vector<i128>& values) {
    const auto [group, is_new] = groups.try_emplace(key, values);
    for (std::size_t i = 0; i < values.size() && !is_new; ++i)
      group->second[i] = combined(query.aggregates[i].kind, group->second[i], values[i]);
  };
  GroupMap all;
  scan_rows<Part>(
      data, 0,
      [&](RowWalker& walker, u64 /*row*/, Part& part) {
        part.key.clear();
        part.values.clear();
        for (const Term& key : query.keys) part.key.push_back(walker.evaluate(key));
        for (const Aggregate& aggregate : query.aggregates)
          part.values.push_back(walker.evaluate(aggregate.term));
        add(part.groups, part.key, part.values);
      },
      [&](Part& part) {
        all.merge(part.groups);
        for (const auto& [key, values] : part.groups) add(all, key, values);
      });
  Groups groups;
  for (const auto& [key, values] : all) {
    groups.insert(groups.end(), key.begin(), key.end());
    groups.insert(groups.end(), values.begin(), values.end());
  }
  return groups;
}

std::map<std::string, u64> needed_bytes(const ReferenceData& data) {
  std::map<std::string, u64> needed;
  for (const auto& [table, columns] : data.query.inputs) {
    for (const StoredColumn* stored : columns) {
      u64& bytes = needed[table->name() + '.' + stored->column.name];
      for (std::size_t i = 0; i < data.sectors.size(); ++i) {
        if (data.query.fields[i].stored == stored) bytes = std::max(bytes, data.sectors[i] * kSectorBytes);
      }
      bytes = std::min(bytes, stored->column.stored_bytes());
    }
  }
  return needed;
}

}  // namespace

Reference reference_of(const Query& query) {
  ReferenceData data{query};
  for (const Field& field : query.fields) data.fields.emplace_back(field.stored->column);
  for (std::size_t index = query.pipelines.size() - 1; index > 0; --index) index_rows(data, index);
  Groups groups = group_rows(data);
  if (data.has_overflowed) {
    throw Unsupported(
        "a value computed from a row overflows 64 bits; import its columns with fewer decimal places, or "
        "multiply after summing");
  }
  Reference reference{.profile = {.output_rows = groups.size() / query.cells()},
                      .needed_bytes = needed_bytes(data)};
  keep_first(query, groups);
  reference.result = result_of(query, std::move(groups));
  reference.result.answer_table = {};
  return reference;
}

}  // namespace opsweep::query
