#pragma once

#include <fmt/core.h>

#include "harness/measure/output_walk.hpp"
#include "harness/measure/run.hpp"
#include "harness/measure/totals_answers.hpp"
#include "operators/join/arguments.hpp"
#include "operators/join/join_job.hpp"

namespace opsweep {

/// The answers and the checksum of the first `rows` rows in three output columns.
template <class Span>
Result observe_rows(u64 rows, u64 expected_rows, Span keys, Span build_payloads, Span probe_payloads) {
  if (rows > keys.size()) {
    const auto message = fmt::format("the output needs {} rows, but has room for {}", rows, keys.size());
    throw CaseFailure(rows == expected_rows ? Status::out_of_memory : Status::wrong_result, message);
  }
  struct Summary {
    Totals totals;
    Checksum checksum;
    void operator+=(const Summary& other) {
      totals += other.totals;
      checksum += other.checksum;
    }
  };
  const auto [totals, checksum] = sum_over_pieces<Summary>(rows, [&](u64 first, u64 count) {
    const auto key = read_piece(keys, first, count);
    const auto build = read_piece(build_payloads, first, count);
    const auto probe = read_piece(probe_payloads, first, count);
    Summary piece;
    for (u64 i = 0; i < count; ++i) {
      piece.totals += product(build[i], probe[i]);
      piece.checksum.add_row({key[i], build[i], probe[i]});
    }
    return piece;
  });
  return {answers_of(totals), checksum};
}

/// What the GPU variants share: their output.
template <class T>
class GpuJoin : public Workload {
 public:
  explicit GpuJoin(const JoinJob& job)
      : writes_rows_(job.writes_rows()),
        expected_rows_(job.catalogue.output_rows),
        output_{job.workspace.allocate_on_device<Totals>(1).data(),
                job.workspace.allocate<T>("output", job.output_rows()),
                job.workspace.allocate<T>("output", job.output_rows()),
                job.workspace.allocate<T>("output", job.output_rows())} {}

  [[nodiscard]] Result observe() const final {
    const Totals totals = download(LaunchableSpan(output_.totals, 1)).front();
    if (!writes_rows_) return {answers_of(totals)};
    return observe_rows(totals.matches, expected_rows_, output_.keys, output_.build_payloads,
                        output_.probe_payloads);
  }

 protected:
  void clear_output(Run& run) const { fill(run.stream(), LaunchableSpan(output_.totals, 1), 0); }
  [[nodiscard]] const JoinOutput<T>& output() const { return output_; }

 private:
  bool writes_rows_;
  u64 expected_rows_;
  JoinOutput<T> output_;
};

}  // namespace opsweep
