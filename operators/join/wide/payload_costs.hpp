#pragma once

#include "operators/common/machine_costs.hpp"
#include "operators/join/wide/variants.hpp"

namespace opsweep {

/// What one side's payloads add to the cost of a join, in nanoseconds.
class PayloadCosts {
 public:
  /// `passes` partition the side. A join through one table has none.
  PayloadCosts(const JoinJob& job, const std::string& role, u32 passes);

  /// For a join with so many pairs. `automatic` is the cheaper way.
  [[nodiscard]] double ns(Materialise materialise, u64 pairs) const;
  [[nodiscard]] Materialise cheaper(u64 pairs) const;

 private:
  /// The rows whose payloads are needed.
  [[nodiscard]] u64 fetches(u64 pairs) const;

  struct Cost {
    double fixed_ns = 0;
    double fetch_ns = 0;
  };

  JoinKind kind_;
  bool is_build_;
  bool writes_rows_;
  bool folds_;
  u64 rows_;
  Cost move_;
  Cost gather_;
};

/// What it costs to read a column once, in order.
double reading_ns(const MachineCosts& machine, const FeedShape::Column& column, u64 rows);

}  // namespace opsweep
