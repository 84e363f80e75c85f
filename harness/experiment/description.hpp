#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "harness/relation/table_source.hpp"

namespace opsweep {

class Case;
class Operator;
class Workload;
struct Job;

/// The base of the values that kernel_values.hpp and source.hpp define.
struct Compound {
  virtual ~Compound() = default;

  std::string label;  ///< How results show it.
  std::string content_hash;
};

using Value = std::variant<std::int64_t, double, std::string, std::shared_ptr<const ColumnSource>,
                           std::shared_ptr<const TableSource>, std::shared_ptr<const Compound>>;

enum class ValueKind : std::uint8_t {
  integer,   ///< std::int64_t; also byte counts
  real,      ///< double
  duration,  ///< double, in seconds
  word,      ///< std::string, one of `words`
  column,    ///< ColumnSource
  table,     ///< TableSource, of the columns named in `words`
  text,      ///< std::string as it was written, or std::int64_t if it spells a whole number
  name,      ///< std::string as it was written
  // The rest are Compounds.
  module,       ///< ModuleFile
  array,        ///< Array
  arguments,    ///< KernelBinding
  expectation,  ///< Expectations
  plan,         ///< Source; `words` are the shipped ones
  tables,       ///< Source
};

/// What a setting changes. Cases are ranked against each other only if they have the same task.
enum class Effect : std::uint8_t {
  task,
  method,  ///< How the task is done.
  tuning,  ///< The part of that which says how a kernel is compiled or launched.
  none,    ///< It only says what the case is called.
};

struct Parameter {
  /// `FAMILY.NAME`, as it stands, is the pattern of settings that users name themselves.
  std::string name;
  ValueKind kind = ValueKind::integer;
  std::string help;
  /// Without one, the setting is absent unless it is given or derived.
  std::optional<Value> default_value{};
  /// Inclusive. A long double holds every 64-bit integer exactly.
  long double min = 0;
  long double max = std::numeric_limits<std::int64_t>::max();
  /// If not empty, the only integers allowed.
  std::vector<std::int64_t> allowed{};
  /// The choices of a `word`; for other kinds, words such as `auto` that may stand for a value.
  std::vector<std::string> words{};
  /// If set and false for a case, the setting is dropped from it, so its axis gives that case once.
  /// Operator's constructor sets it for the settings that variants list.
  std::function<bool(const Case&)> applies{};
  Effect effect = Effect::task;
  /// Whether an integer may also be written as a date or a decimal, which stays text until `resolve_bound`.
  bool takes_column_units = false;
  /// A setting whose value stands in for a default: while the two are equal, a case's id leaves this one out.
  std::string default_from{};
};

enum class Processor : std::uint8_t { gpu, cpu, both };

/// All that is known of one implementation of an operator.
struct Variant {
  /// Takes all memory and kernels from the job's workspace, and touches neither: planning calls it too.
  using Factory = std::unique_ptr<Workload> (*)(const Job&);

  std::string name;
  std::string help;
  Factory make = nullptr;
  Processor runs_on = Processor::gpu;
  /// A setting that any variant lists applies only to those that do.
  std::vector<std::string> settings{};
  /// The scratch roles that it uses.
  std::vector<std::string> roles{};
  /// Whether the GPU waits for the CPU to queue much of its work, so that a busy host slows it down.
  bool is_paced_by_cpu = false;
  /// Whether its kernels take packed columns as they are. For the others they are decoded first.
  bool reads_packed = false;
  /// Whether it is a user's module. Its file says which scratch roles it uses, and may name new ones.
  bool is_module = false;
};

/// Memory that an experiment can place.
struct Role {
  /// `placement: X` sets every input. Only an input can take a chunked placement.
  enum Kind : std::uint8_t { input, output, scratch };

  std::string name;
  std::string help;
  Kind kind = input;
  /// The names of an input's columns, each of which can be placed by itself.
  std::vector<std::string> columns{};
  /// If set, a case has only so many of them. It may be asked before the case is resolved.
  std::function<std::size_t(const Case&)> column_count{};
  /// Whether only a key `placement.NAME` has named it, as a buffer that the benchmark's module must have.
  bool is_buffer = false;
};

/// All that validation, `list`, `plan` and the result columns know of an operator.
struct Description {
  std::string name;
  std::string help;
  std::vector<Variant> variants;
  std::vector<Role> roles;
  std::vector<Parameter> parameters;
  std::vector<std::string> answers;
  /// Checks settings against each other, throwing SettingError, and derives those that follow from others.
  std::function<void(Case&)> resolve{};
  /// For an operator whose inputs are the tables in a folder: their roles. The path is empty if none is
  /// given.
  std::function<std::vector<Role>(const std::filesystem::path&)> roles_of_tables{};
  /// What runs its cases. Operator's constructor sets it.
  const Operator* implementation = nullptr;

  // An unknown name is a std::logic_error.
  [[nodiscard]] const Variant& variant(std::string_view wanted) const;
  /// Its own, or a common one.
  [[nodiscard]] const Parameter& parameter(std::string_view wanted) const;
};

/// For a description that outlives its cases, as those of the built-in operators do.
inline std::shared_ptr<const Description> unowned(const Description& description) {
  return {std::shared_ptr<void>(), &description};
}

/// The settings that every operator takes.
const std::vector<Parameter>& common_parameters();

}  // namespace opsweep
