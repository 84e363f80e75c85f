#pragma once

#include <cstdint>
#include <map>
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

/// What became of one case.
struct Outcome {
  Status status = Status::ok;
  std::string message;
  std::vector<PhaseTimes> phases;  ///< `total` first. Empty unless the status is `ok`.
  Answers answers;
  Details details;
  std::uint64_t input_rows = 0;
  std::uint64_t input_bytes = 0;
};

}  // namespace opsweep
