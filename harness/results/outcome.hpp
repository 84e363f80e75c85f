#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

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

/// The state of the GPU around one repetition. What NVML does not tell is empty.
struct Conditions {
  std::optional<std::uint32_t> sm_mhz;
  std::optional<std::uint32_t> memory_mhz;
  std::optional<std::uint32_t> other_processes;
  std::string throttle;     ///< NVML's reasons joined by `+`, or `none`.
  std::string disturbance;  ///< Why the repetition's time is in doubt, if it is.
};

/// The bytes that a repetition's input and output put on each path.
struct Traffic {
  std::uint64_t device_read = 0;
  std::uint64_t device_written = 0;
  std::uint64_t to_gpu = 0;
  std::uint64_t from_gpu = 0;
  std::uint64_t host_read = 0;
  std::uint64_t host_written = 0;
  std::uint64_t read_by_either = 0;  ///< Host memory that the CPU and the GPU divide between them.
  /// A warm cache, reuse or skipped columns may keep some of it off its path.
  bool may_be_less = false;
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
  std::optional<double> floor_ms;  ///< What `traffic` takes at the machine's ceilings.
};

}  // namespace opsweep
