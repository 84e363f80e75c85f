#pragma once

#include <functional>
#include <vector>

#include "harness/relation/checksum.hpp"
#include "harness/results/outcome.hpp"

namespace opsweep {

/// All that a variant returned, in a form that can be compared with the reference's.
struct Result {
  Answers answers;
  /// The checksum covers every output row that has to be just so.
  Checksum output{};
  /// The input rows that were picked where others would have been as right, as among the equal keys at the
  /// end of a top-k.
  std::vector<u64> tied_rows{};
  /// For an answer that is a table: writes it as CSV. It is called only for the last run.
  std::function<std::string()> answer_table{};
};

/// The places in an output that any of several input rows may take.
struct Ties {
  u64 places = 0;
  /// It outlives the case that it was made for, so it must own what it needs.
  std::function<bool(u64 row)> is_candidate{};
};

/// Throws CaseFailure, with the first difference, unless `result` is as right as `expected`.
void check_result(const Result& result, const Result& expected, const Ties& ties);

}  // namespace opsweep
