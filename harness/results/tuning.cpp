#include "harness/results/tuning.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "harness/results/statistics.hpp"

namespace opsweep {
namespace {

using Rows = std::vector<const Row*>;

std::vector<std::string> contest_of(const CaseLabel& label, const std::set<std::string>& tuning_columns) {
  std::vector<std::string> facts{label.benchmark, label.operator_name, label.variant};
  for (const auto& [column, value] : label.settings) {
    if (!tuning_columns.contains(column)) facts.push_back(column + '=' + cell_text(value));
  }
  return facts;
}

std::optional<BestSetting> winner_of(const Rows& rows) {
  std::vector<std::pair<const Row*, double>> verified;
  for (const Row* row : rows) {
    const std::optional<Timing> timing = timing_of(row->outcome);
    if (timing && !timing->is_unverified) verified.emplace_back(row, timing->ms.median);
  }
  if (rows.size() < 2 || verified.empty()) return std::nullopt;
  std::ranges::stable_sort(verified, {}, [](const auto& entry) { return entry.second; });
  BestSetting best{.row = verified[0].first, .median_ms = verified[0].second, .candidates = rows.size()};
  if (verified.size() > 1) best.runner_up_ms = verified[1].second;
  for (const Field& field : best.row->label.settings) {
    const auto differs = [&](const Row* row) {
      return row->label.text_of(field.column) != cell_text(field.value);
    };
    if (std::ranges::any_of(rows, differs)) best.setting.push_back(field);
  }
  return best;
}

}  // namespace

std::vector<BestSetting> best_settings(std::span<const Row* const> rows,
                                       const std::set<std::string>& tuning_columns) {
  std::vector<Rows> contests;
  std::map<std::vector<std::string>, std::size_t> positions;
  for (const Row* row : rows) {
    if (row->label.text_of("module").empty()) continue;
    const auto [position, is_new] =
        positions.try_emplace(contest_of(row->label, tuning_columns), contests.size());
    (is_new ? contests.emplace_back() : contests[position->second]).push_back(row);
  }
  std::vector<BestSetting> winners;
  for (const Rows& contest : contests) {
    if (std::optional<BestSetting> best = winner_of(contest)) winners.push_back(std::move(*best));
  }
  return winners;
}

}  // namespace opsweep
