#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/core/encoding.hpp"
#include "harness/core/errors.hpp"
#include "harness/core/placement.hpp"
#include "harness/experiment/description.hpp"

namespace opsweep {

/// A setting that is wrong beside the others. The reader adds the file, line and value.
class SettingError : public InputError {
 public:
  SettingError(std::string key, const std::string& cause) : InputError(cause), key_(std::move(key)) {}
  [[nodiscard]] const std::string& key() const { return key_; }

 private:
  std::string key_;
};

/// `ROLE`, or `ROLE.COLUMN` if a column is named.
std::string part_name(const Role& role, std::string_view column);

/// One point of a sweep, as plain values.
class Case {
 public:
  struct Setting {
    const Parameter* parameter;
    Value value;
    bool given;
  };
  /// The placement of a role, or of one of its columns.
  struct Placed {
    const Role* role;
    std::string_view column;  ///< Empty for the role.
    Placement placement;
    bool given = false;

    [[nodiscard]] std::string name() const { return part_name(*role, column); }
  };
  /// The same for an input's encoding.
  struct Encoded {
    const Role* role;
    std::string_view column;
    Encoding encoding;

    [[nodiscard]] std::string name() const { return part_name(*role, column); }
  };

  /// Every setting starts at its default, and every role on the device (in host memory for a CPU variant).
  Case(std::shared_ptr<const Description> description, std::string_view variant, std::string benchmark = {});
  /// The description must outlive the case.
  Case(const Description& description, std::string_view variant, std::string benchmark = {})
      : Case(unowned(description), variant, std::move(benchmark)) {}

  /// Gives a setting, as a user does. An unknown name is a std::logic_error.
  Case& set(std::string_view name, Value value);
  /// Places `ROLE` or `ROLE.COLUMN`. It has no effect on a CPU variant.
  Case& place(std::string_view name, Placement placement);
  /// Encodes an input's `ROLE` or `ROLE.COLUMN`, each at most once.
  Case& encode(std::string_view name, Encoding encoding);
  /// Drops what does not apply, then calls Description::resolve. Call it once, after all that is given.
  Case& resolve();

  /// For Description::resolve: sets a value that follows from others; removes one that means nothing here.
  void derive(std::string_view name, Value value);
  void drop(std::string_view name);
  /// For Description::resolve: removes a scratch role that the case does not use.
  void unplace(const Role& role);
  /// For Description::resolve: removes the placements and encodings of the inputs, and columns, that the case
  /// does not read.
  void keep_inputs(const std::function<bool(const Role&, std::string_view column)>& is_read);
  /// For Description::resolve: tells the user of a setting that is valid, but may not be what was meant.
  void warn(std::string text) { warnings_.push_back(std::move(text)); }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  /// A stable hash of name, operator, variant, seed, data and the settings that differ from their defaults.
  [[nodiscard]] std::string id() const;
  [[nodiscard]] const Description& description() const { return *description_; }
  [[nodiscard]] const std::string& benchmark() const { return benchmark_; }
  /// Empty if it has none. It is no part of the id.
  [[nodiscard]] std::string label() const;
  [[nodiscard]] const Variant& variant() const { return *variant_; }
  [[nodiscard]] bool runs_on_cpu() const { return variant_->runs_on == Processor::cpu; }
  /// Whether CPU threads do some of the work, or all.
  [[nodiscard]] bool uses_cpu() const { return variant_->runs_on != Processor::gpu; }
  [[nodiscard]] const std::vector<Setting>& settings() const { return settings_; }
  /// Each role, followed by those of its columns that are placed by themselves.
  [[nodiscard]] const std::vector<Placed>& placements() const { return placements_; }
  /// Only those that were given.
  [[nodiscard]] const std::vector<Encoded>& encodings() const { return encodings_; }
  [[nodiscard]] bool packs_any() const;
  [[nodiscard]] bool places_any_off_device() const;

  [[nodiscard]] bool has(std::string_view name) const;
  [[nodiscard]] bool given(std::string_view name) const;
  [[nodiscard]] std::int64_t integer(std::string_view name) const;
  /// For a parameter whose minimum is 0 or more.
  [[nodiscard]] std::uint64_t count(std::string_view name) const;
  /// Empty if the setting is absent or is a word such as `auto`.
  [[nodiscard]] std::optional<std::int64_t> optional_integer(std::string_view name) const;
  [[nodiscard]] double real(std::string_view name) const;
  [[nodiscard]] std::optional<double> optional_real(std::string_view name) const;
  [[nodiscard]] const std::string& word(std::string_view name) const;
  /// Null if the column is not given.
  [[nodiscard]] const ColumnSource* column(std::string_view name) const;
  /// Null if the table is not given.
  [[nodiscard]] const TableSource* table(std::string_view name) const;
  /// Null if it is not given.
  [[nodiscard]] const Compound* compound(std::string_view name) const;
  /// Those of the role's columns that this case has.
  [[nodiscard]] std::span<const std::string> columns_of(const Role& role) const;
  /// Whether `column` is one of the role's that this case does not have.
  [[nodiscard]] bool lacks(const Role& role, std::string_view column) const;
  /// A column that is not placed by itself has its role's placement.
  [[nodiscard]] Placement placement(std::string_view role, std::string_view column = {}) const;
  /// Null if the case has no such role.
  [[nodiscard]] const Placed* placed(std::string_view role) const;
  /// As `placement`, and `plain` if neither is given.
  [[nodiscard]] Encoding encoding(std::string_view role, std::string_view column = {}) const;

 private:
  /// An unknown name is a std::logic_error.
  [[nodiscard]] std::pair<const Role*, std::string_view> part_named(std::string_view name) const;
  void add_encoding_facts(const Role& role, std::vector<std::string>& facts) const;
  [[nodiscard]] Placement default_placement() const {
    return runs_on_cpu() ? placements::cpu : placements::device;
  }
  void resolve_parts();
  void drop_inapplicable_settings();
  void add_placement_facts(const Placed& placed, std::vector<std::string>& facts) const;

  std::shared_ptr<const Description> description_;
  const Variant* variant_;
  std::string benchmark_;
  std::vector<Setting> settings_;
  std::vector<Placed> placements_;
  std::vector<Encoded> encodings_;
  std::vector<std::string> warnings_;
};

/// A value as results show it. Equal values give equal text.
std::string to_text(const Value& value);

/// As `to_text`, but a column or a module is told by its content, wherever it is stored.
std::string identity(const Value& value);

}  // namespace opsweep
