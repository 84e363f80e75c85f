#pragma once

#include <memory>
#include <string>
#include <vector>

#include "harness/data/checksum.hpp"
#include "harness/data/column.hpp"
#include "harness/experiment/case.hpp"
#include "harness/results/outcome.hpp"

namespace opsweep {

class Run;
class Stream;
class Workspace;

struct Input {
  std::string role;
  Table table;
};

/// All that a variant returned, in a form that can be compared with the reference's.
struct Result {
  Answers answers;
  Checksum output{};
};

/// What a database's catalogue would know of an operator's keys. Variants may use it.
struct Catalogue {
  i64 min_key = 0;
  i64 max_key = 0;
  bool unique_keys = true;
  /// The room to give an output whose size the input does not bound. For allocation only.
  u64 output_rows = 0;
};

struct Reference {
  Result result;
  Catalogue catalogue{};
};

/// Bytes that a run must read from, or write to, memory of one placement.
struct Flow {
  enum class Way : bool { read, written };
  Way way;
  Placement placement;
  u64 bytes;
};

/// What one run gets through. Rates and `share_of_limit` follow from it.
struct Work {
  u64 rows = 0;
  u64 bytes = 0;
  std::vector<Flow> flows;
  /// Whether a variant may leave some values of its input unread.
  bool skips_values = false;
};

/// Measured numbers by name.
using Figures = std::map<std::string, double>;

/// One variant, set up for one case.
class Workload {
 public:
  virtual ~Workload() = default;

  /// Does the whole job; all of it is timed. Buffers hold poison or what the last run left.
  virtual void run(Run& run) = 0;
  /// Reads back what the last run produced. Not timed.
  [[nodiscard]] virtual Result observe() const = 0;

  // For microbenchmarks, whose buffers have a starting state. Not timed; `stream` is null on the CPU.

  /// Follows each poisoning.
  virtual void set_up(const Stream* /*stream*/) {}
  /// Comes before each repetition and its cache flush.
  virtual void reset(const Stream* /*stream*/) {}
  /// Of the last repetition, whose runs took `ms` each. Their medians become `detail.NAME` columns.
  [[nodiscard]] virtual Figures figures(double /*ms*/) const { return {}; }

  /// For a workload that learns its right output from other kernels: how many they are.
  [[nodiscard]] virtual std::size_t rehearsals() const { return 0; }
  /// Runs one of them from the starting state, and keeps its output. Not timed.
  virtual void rehearse(Run& /*run*/, std::size_t /*index*/) {}

  /// Whether the CPU's part in `run` is meant to be timed, so that it may not queue work ahead.
  [[nodiscard]] virtual bool is_paced_by_cpu() const { return false; }
};

/// An operator knows its algorithm and nothing of timing, placements or files.
class Operator {
 public:
  explicit Operator(Description description) : description_(std::move(description)) {
    description_.implementation = this;
  }
  Operator(const Operator&) = delete;
  Operator& operator=(const Operator&) = delete;
  virtual ~Operator() = default;

  [[nodiscard]] const Description& description() const { return description_; }

  /// One table for each input role.
  [[nodiscard]] virtual std::vector<Input> inputs(const Case& c) const = 0;

  /// The right result, from plain CPU code that shares no algorithm with the variants.
  [[nodiscard]] virtual Reference reference(const Case& c) const = 0;
  /// The settings that decide the reference besides the inputs. Cases that agree on both share it.
  [[nodiscard]] virtual std::vector<std::string> reference_settings() const { return {}; }
  /// The host memory that `reference` takes beyond walking its tables.
  [[nodiscard]] virtual u64 reference_bytes(const Case& /*c*/) const { return 0; }
  /// What `plan` assumes, since it does not look at the data.
  [[nodiscard]] virtual Catalogue planned_catalogue(const Case& /*c*/) const { return {}; }

  /// `work` starts as each input read once and the memory of the role `output` written once.
  virtual void revise(Work& /*work*/, const Case& /*c*/, const Answers& /*answers*/) const {}

  /// Takes all memory and kernels from `workspace`, and touches neither: planning calls it too, to count.
  [[nodiscard]] virtual std::unique_ptr<Workload> prepare(const Case& c, const Catalogue& catalogue,
                                                          Workspace& workspace) const = 0;

 private:
  Description description_;
};

}  // namespace opsweep
