#include "harness/experiment/reader/expansion.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "harness/experiment/reader/exclusion.hpp"

namespace opsweep::reader {
namespace {

/// Whether `--set` may be why the entry matches nothing.
bool is_overridden(const Field& entry, const Benchmark& benchmark) {
  const auto family = [](const std::string& key) { return key.substr(0, key.find('.')); };
  return std::ranges::any_of(entry.value->fields, [&](const Field& field) {
    return std::ranges::find(benchmark.overridden, family(field.key), family) != benchmark.overridden.end();
  });
}

class Expansion {
 public:
  Expansion(const Benchmark& benchmark, const Grid& grid, ColumnReader& columns)
      : benchmark_(benchmark), grid_(grid), variant_axis_(grid.axis_for("variant")) {
    for (const Axis& axis : grid.axes()) {
      values_.push_back(axis.values(columns));
    }
    for (const Key& key : part_keys(*benchmark.description)) {
      const std::optional<std::size_t> axis = grid.axis_for(key.name());
      if (axis && (key.column.empty() || grid.axes()[*axis].key.kind == Key::Kind::column)) {
        part_axes_.push_back({key.aspect, part_name(*key.role, key.column), *axis});
      }
    }
    for (const Field& entry : benchmark.exclude) {
      exclusions_.emplace_back(entry, *benchmark.description, grid, values_, columns);
    }
    used_.resize(exclusions_.size());
    excludes_early_ = std::ranges::none_of(exclusions_, &Exclusion::needs_resolved_case);
  }

  /// Empty if the point is excluded, in which case it need not be valid.
  std::optional<Case> case_at(const Grid::Point& point) {
    Case c = unresolved_case(point);
    if (excludes_early_ && excluded(point, c)) {
      return std::nullopt;
    }
    try {
      c.resolve();
    } catch (const InputError& error) {
      if (!excluded(point, c)) {
        refuse(point, c, error);
      }
    }
    return !excludes_early_ && excluded(point, c) ? std::nullopt : std::optional(std::move(c));
  }

  [[nodiscard]] std::vector<Field> used_exclusions() const {
    std::vector<Field> entries;
    for (std::size_t i = 0; i < exclusions_.size(); ++i) {
      if (used_[i]) {
        entries.push_back(benchmark_.exclude[i]);
      } else if (!is_overridden(benchmark_.exclude[i], benchmark_)) {
        exclusions_[i].refuse_as_unused();
      }
    }
    return entries;
  }

 private:
  struct PartAxis {
    Key::Aspect aspect;
    std::string name;
    std::size_t axis;
  };

  [[nodiscard]] Case unresolved_case(const Grid::Point& point) const {
    const auto value = [&](std::size_t axis) -> const Value& { return values_[axis][point[axis]]; };
    Case c(benchmark_.description, variant_axis_ ? to_text(value(*variant_axis_)) : "auto",
           benchmark_.name ? benchmark_.name->scalar() : "");
    for (std::size_t axis = 0; axis < values_.size(); ++axis) {
      if (const Parameter* parameter = grid_.axes()[axis].key.parameter) {
        c.set(parameter->name, value(axis));
      }
    }
    for (const auto& [aspect, name, axis] : part_axes_) {
      aspect == Key::Aspect::placement ? c.place(name, placement_of(value(axis)))
                                       : c.encode(name, encoding_named(to_text(value(axis))));
    }
    return c;
  }

  bool excluded(const Grid::Point& point, const Case& c) {
    bool any = false;
    for (std::size_t i = 0; i < exclusions_.size(); ++i) {
      if (exclusions_[i].matches(point, c)) {
        used_[i] = true;
        any = true;
      }
    }
    return any;
  }

  [[noreturn]] void refuse(const Grid::Point& point, const Case& c, const InputError& error) const {
    const auto* setting_error = dynamic_cast<const SettingError*>(&error);
    if (setting_error == nullptr) {
      throw InputError(fmt::format("{}: {}", benchmark_.location.text(), error.what()));
    }
    const std::string& key = setting_error->key();
    if (const std::optional<std::size_t> axis = grid_.axis_for(key)) {
      grid_.axes()[*axis].origin(point[*axis]).refuse(error.what());
    }
    const auto setting =
        std::ranges::find_if(c.settings(), [&](const auto& s) { return s.parameter->name == key; });
    Field{.key = key, .location = benchmark_.location}
        .showing(setting == c.settings().end() ? "" : to_text(setting->value))
        .refuse(error.what());
  }

  const Benchmark& benchmark_;
  const Grid& grid_;
  std::optional<std::size_t> variant_axis_;
  std::vector<PartAxis> part_axes_;
  AxisValues values_;
  std::vector<Exclusion> exclusions_;
  std::vector<bool> used_;
  bool excludes_early_ = true;
};

}  // namespace

void expand(Benchmark& benchmark, const Grid& grid, ColumnReader& columns,
            const std::function<void(Case)>& on_case) {
  Expansion expansion(benchmark, grid, columns);
  for (std::uint64_t i = 0, size = grid.size(); i < size; ++i) {
    if (std::optional<Case> c = expansion.case_at(grid.point(i))) {
      on_case(std::move(*c));
    }
  }
  benchmark.exclude = expansion.used_exclusions();
}

}  // namespace opsweep::reader
