#include "harness/advice/search.hpp"

#include <algorithm>

namespace opsweep::advice {
namespace {

/// A layout is worth its trials if the model has it within this factor of its favourite.
constexpr double kMaxModelError = 1.2;

class BudgetSearch {
 public:
  BudgetSearch(const CostModel& model, std::size_t tasks, u64 budget, const Measure& measure)
      : advice{budget}, model_(model), tasks_(tasks), measure_(measure) {}

  /// Empty if the layout does not fit.
  std::optional<Choice> measured(const Layout& layout) {
    std::vector<Trial> trials;
    trials.reserve(tasks_);
    for (std::size_t task = 0; task < tasks_; ++task) trials.push_back({task, layout, advice.budget});
    Choice choice{layout, 0, 0};
    for (const std::optional<Measured>& result : measure_(trials)) {
      if (!result) return std::nullopt;
      choice.ms += result->ms;
      choice.gpu_bytes = std::max(choice.gpu_bytes, model_.resident_bytes(layout) + result->working_bytes);
    }
    if (choice.gpu_bytes > advice.budget) return std::nullopt;
    if (!advice.best || choice.ms < advice.best->ms) advice.best = choice;
    return choice;
  }

  /// Leaves `spare` bytes of the budget for working memory. Says whether the model's favourite then fits.
  bool try_sparing(u64 spare) {
    constexpr std::array kOnHost{placements::pinned_direct, placements::pinned_copy};
    const u64 capacity = advice.budget - std::min(spare, advice.budget);
    const Layout favourite = model_.best_layout(capacity, kOnHost);
    const bool fits = measured(favourite).has_value();
    // Copies and reads in place hinder or hide each other in ways that the model does not know.
    for (const Placement& only : kOnHost) {
      const Layout rival = model_.best_layout(capacity, {&only, 1});
      if (model_.ms(rival) <= kMaxModelError * model_.ms(favourite)) measured(rival);
    }
    return fits;
  }

  Advice advice;

 private:
  const CostModel& model_;
  std::size_t tasks_;
  const Measure& measure_;
};

}  // namespace

Advice advise(const CostModel& model, std::size_t tasks, u64 budget, const Measure& measure) {
  BudgetSearch search(model, tasks, budget, measure);
  search.advice.copying = search.measured(model.everywhere({placements::pinned_copy}));
  search.advice.in_place = search.measured(model.everywhere({placements::pinned_direct}));
  // An operator may do well enough with less working memory than it would like.
  const u64 working = model.working_bytes();
  for (const u64 spare : {budget / 4, budget / 2}) {
    if (spare < working) search.try_sparing(spare);
  }
  // The chunks of an input that is copied or decoded take up to an eighth of the budget.
  for (const u64 spare : {working, working + budget / 8, working + budget / 2, budget}) {
    if (search.try_sparing(spare)) break;
  }
  return search.advice;
}

double estimated_ms(double ms, double ms_on_gpu, double faster) {
  const double floor = std::min(ms, ms_on_gpu);
  return floor + (ms - floor) / faster;
}

}  // namespace opsweep::advice
