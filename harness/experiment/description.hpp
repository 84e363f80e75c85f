#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "harness/data/table_source.hpp"

namespace opsweep {

class Case;
class Operator;

/// The base of the values that bind a user's kernel, which kernel_values.hpp defines.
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
  // The rest are Compounds.
  module,       ///< ModuleFile
  array,        ///< Array
  arguments,    ///< KernelBinding
  expectation,  ///< Expectations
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
  /// It may look at the variant and the placements.
  std::function<bool(const Case&)> applies{};
};

struct Variant {
  std::string name;
  std::string help;
  /// For a GPU variant: CPU threads read its input too.
  bool uses_cpu = false;
};

struct Role {
  std::string name;
  std::string help;
  /// `placement: X` sets every input role. Other roles cannot take a chunked placement.
  bool is_input = true;
  /// As Parameter::applies; it may look at the variant.
  std::function<bool(const Case&)> applies{};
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
  /// What runs its cases. Operator's constructor sets it.
  const Operator* implementation = nullptr;
};

/// The settings that every operator takes.
const std::vector<Parameter>& common_parameters();

}  // namespace opsweep
