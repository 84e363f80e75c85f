#pragma once

#include "harness/advice/cost_model.hpp"

namespace opsweep::advice {

/// A layout with which every task ran within a budget.
struct Choice {
  Layout layout;
  double ms;      ///< Of all tasks.
  u64 gpu_bytes;  ///< The columns in GPU memory, and the working memory of the task that takes most.
};

struct Advice {
  u64 budget;
  /// Each is empty if it does not fit.
  std::optional<Choice> best{};
  std::optional<Choice> copying{};   ///< All columns plain, in `pinned+copy`.
  std::optional<Choice> in_place{};  ///< All columns plain, in `pinned+direct`.
};

/// Measures the layouts that the model favours, and the two plain choices, and keeps the fastest that fits.
Advice advise(const CostModel& model, std::size_t tasks, u64 budget, const Measure& measure);

/// The time over another link, which is `faster` times as fast, if the link takes all that is beyond
/// `ms_on_gpu`.
double estimated_ms(double ms, double ms_on_gpu, double faster);

}  // namespace opsweep::advice
