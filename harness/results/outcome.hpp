#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/results/ceilings.hpp"

namespace opsweep {

enum class Status : std::uint8_t { ok, unsupported, out_of_memory, wrong_result, fault, timeout };

/// Ends one case with a status other than `ok`.
class CaseFailure : public std::runtime_error {
 public:
  CaseFailure(Status status, const std::string& message) : std::runtime_error(message), status_(status) {}
  [[nodiscard]] Status status() const { return status_; }

 private:
  Status status_;
};

/// Exact numbers as decimal text, by name.
using Answers = std::map<std::string, std::string>;
/// What was observed or chosen while a case ran, by name: the `detail.NAME` columns.
using Details = std::map<std::string, std::string>;

struct PhaseTimes {
  std::string phase;
  std::vector<double> ms;  ///< One a repetition.
};

/// Adds repetitions to `all`. They may have gone through other phases, and a phase that one skipped took no
/// time.
void append_times(std::vector<PhaseTimes>& all, const std::vector<PhaseTimes>& more);

/// The state of the GPU around one repetition. What NVML does not tell is empty.
struct Conditions {
  std::optional<std::uint32_t> sm_mhz;
  std::optional<std::uint32_t> memory_mhz;
  std::optional<std::uint32_t> other_processes;
  std::string throttle;     ///< NVML's reasons joined by `+`, or `none`.
  std::string disturbance;  ///< Why the repetition's time is in doubt, if it is.
};

/// What became of one case.
struct Outcome {
  Status status = Status::ok;
  std::string message;
  std::vector<PhaseTimes> phases;  ///< `total` first. Empty unless the status is `ok`.
  Answers answers;
  /// For an answer that is a table: its rows as CSV. They get a file of their own, and stay out of the
  /// journal.
  std::string answer_table;
  Details details;
  /// The `counter.NAME` columns. Those that could not be read are empty, and the message says why.
  Details counters;
  std::uint64_t input_rows = 0;
  std::uint64_t input_bytes = 0;
  /// The inputs as they are stored, and the part of that which starts in GPU memory. Older rows lack them.
  std::optional<std::uint64_t> stored_bytes;
  std::optional<std::uint64_t> gpu_input_bytes;
  std::map<std::string, std::uint64_t> column_bytes;  ///< The stored bytes by `ROLE.COLUMN`.
  std::vector<Conditions> conditions;                 ///< One a repetition, or none if nothing was seen.
  Traffic traffic;
  /// What the link and host memory carried just before and after it. The journal has them as details.
  Ceilings probed;
  std::optional<double>
      floor_ms;  ///< What `traffic` takes at those rates, and else at the machine's ceilings.
  /// The repetitions in each round. It is empty if there was only one.
  std::vector<std::size_t> rounds;
};

}  // namespace opsweep
