#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/experiment/case.hpp"
#include "harness/measure/verification.hpp"
#include "harness/relation/relation.hpp"

namespace opsweep {

class Run;
class Stream;
class Workspace;

/// An operator's input relations, each named after its role.
using Inputs = std::vector<Relation>;

/// What is known of the data before a variant runs.
struct DataProfile {
  /// The room to give an output whose size the input does not bound.
  u64 output_rows = 0;
  /// The statistics of those columns that variants ask about, by `ROLE.COLUMN`.
  std::map<std::string, Statistics> statistics{};

  void attach_to(Inputs& inputs) const;
};

/// Memory is never read in smaller pieces.
constexpr u64 kSectorBytes = 32;

struct Reference {
  Result result;
  DataProfile profile{};
  Ties ties{};
  /// By `ROLE.COLUMN`: the bytes that a variant which skips values must read all the same, if that is known.
  std::map<std::string, u64> needed_bytes{};
  /// If set, it gives `result.output`, and is called only once the output is known to fit: the checksum of
  /// one that does not could take hours. Until then it holds the operator's `reference_bytes`.
  std::function<Checksum(const Case&, const Inputs&)> checksum_output{};
};

/// What a variant is set up from.
struct Job {
  const Case& settings;
  const Inputs& inputs;
  u64 output_rows;  ///< It may give the answer away, so it is for allocation only.
  Workspace& workspace;

  [[nodiscard]] const Relation& input(std::string_view role = "input") const;
};

/// Bytes that a run must read from, or write to, memory of one placement.
struct Flow {
  enum class Way : bool { read, written };
  Way way;
  Placement placement;
  u64 bytes;
  /// For a hybrid placement, the share that is in GPU memory, if it is known.
  std::optional<double> device_share{};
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

  // For a user's module, which says these things of itself.

  [[nodiscard]] virtual bool skips_values() const { return false; }
  /// What the last run counted, for the columns `counter.NAME`.
  [[nodiscard]] virtual std::map<std::string, u64> counts() const { return {}; }

  /// Whether the CPU's part in `run` is meant to be timed, so that it may not queue work ahead.
  [[nodiscard]] virtual bool is_paced_by_cpu() const { return false; }
};

/// An operator knows its algorithm and nothing of timing, placements or files.
class Operator {
 public:
  explicit Operator(Description description);
  Operator(const Operator&) = delete;
  Operator& operator=(const Operator&) = delete;
  virtual ~Operator() = default;

  [[nodiscard]] const Description& description() const { return description_; }

  [[nodiscard]] Inputs inputs(const Case& c) const;

  /// The columns of an input role, in the order in which it names them unless they have their names. It has
  /// none if the case does not read it.
  [[nodiscard]] virtual std::vector<Column> columns(const Case& /*c*/, const Role& /*role*/) const {
    return {};
  }

  /// The right result, from plain CPU code that shares no algorithm with the variants.
  [[nodiscard]] virtual Reference reference(const Case& c, const Inputs& inputs) const = 0;
  /// The settings that decide the reference besides the inputs. Cases that agree on both share it.
  [[nodiscard]] virtual std::vector<std::string> reference_settings() const { return {}; }
  /// The host memory that `reference` takes beyond walking its tables.
  [[nodiscard]] virtual u64 reference_bytes(const Case& /*c*/) const { return 0; }
  /// What `plan` assumes, since it does not look at the data.
  [[nodiscard]] virtual DataProfile planned_profile(const Case& /*c*/) const { return {}; }

  /// For `plan`: the order of the case's steps, if the operator chooses one.
  [[nodiscard]] virtual std::string order_of_steps(const Case& /*c*/) const { return {}; }

  /// `work` starts as each input read once and the memory of the role `output` written once.
  virtual void revise(Work& /*work*/, const Case& /*c*/, const Answers& /*answers*/) const {}

 private:
  Description description_;
};

}  // namespace opsweep
