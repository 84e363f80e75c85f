#include "harness/user_kernels/user_inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>

namespace opsweep {
namespace {

static_assert(sizeof(v2::Column) == 56 && sizeof(v2::Rows) == 32 && sizeof(PackedBlock) == 16,
              "compiled modules rely on these layouts");

v2::Column facts_of(const Column& column) {
  const auto bytes = static_cast<u32>(column.value_bytes());
  const i64 max = std::numeric_limits<i64>::max() >> (64 - 8 * bytes);
  const Statistics known = column.statistics.value_or(Statistics{-max - 1, max, false});
  return {.min = known.min,
          .max = known.max,
          .is_unique = known.is_unique,
          .is_sorted = known.is_sorted,
          .value_bytes = bytes};
}

}  // namespace

UserInputs::UserInputs(const Job& job, const Declarations& declared) : streamed_(declared.streamed) {
  for (const Relation& input : job.inputs) {
    if (declared.module.reads_packed) job.workspace.packed_input(input);
    if (!streamed_.contains(input.name)) job.workspace.whole_input(input.name);
  }
}

void UserInputs::bind(const Relation& relation, v2::Rows& rows, std::span<v2::Column> columns,
                      std::vector<std::size_t> order) {
  if (relation.columns.size() > columns.size())
    throw Unsupported(
        fmt::format("a module is given at most {} columns of {}", columns.size(), relation.name));
  if (order.empty()) {
    order.resize(relation.columns.size());
    std::iota(order.begin(), order.end(), 0);
  }
  for (std::size_t i = 0; i < order.size(); ++i) columns[i] = facts_of(relation.columns[order[i]]);
  rows.all_rows = relation.rows();
  rows.column_count = order.size();
  rows.number = bound_.size();
  bound_.push_back({relation.name, &rows, columns, std::move(order)});
}

void UserInputs::Bound::show(const Chunk& chunk) const {
  rows->rows = chunk.rows;
  rows->first_row = chunk.first_row;
  for (std::size_t i = 0; i < order.size(); ++i) {
    const ColumnView view = chunk.columns.empty() ? ColumnView{} : chunk.columns[order[i]];
    columns[i].values = view.layout.packing == nullptr ? view.data.address() : nullptr;
    columns[i].packed = view.packed;
  }
}

bool UserInputs::bring_whole(Run& run) const {
  bool has_waited = false;
  for (const Bound& input : bound_) {
    if (streamed_.contains(input.role)) continue;
    if (run.waits_for(input.role)) run.phase(kWaitPhase);
    has_waited |= run.waits_for(input.role);
    input.show(run.whole_input(input.role));
  }
  return has_waited;
}

void UserInputs::for_each_chunk(Run& run, const std::string& role,
                                const std::function<void(u64)>& visit) const {
  const Bound& input = *std::ranges::find(bound_, role, &Bound::role);
  if (!streamed_.contains(role)) return visit(input.rows->rows);
  const auto wait = [&] {
    if (run.waits_for(role)) run.phase(kWaitPhase);
  };
  wait();
  run.for_each_chunk(role, [&](const Chunk& chunk) {
    input.show(chunk);
    visit(chunk.rows);
    wait();
  });
  input.show({});
}

}  // namespace opsweep
