// Where a case's roles and their columns are placed, and how they are encoded.
#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "harness/experiment/case.hpp"

namespace opsweep {
namespace {

/// The column's own entry, or else its role's. Null if there is neither.
template <class Part>
const Part* entry_for_column(const std::vector<Part>& parts, std::string_view role, std::string_view column) {
  const Part* found = nullptr;
  for (const Part& part : parts) {
    if (part.role->name != role) continue;
    if (part.column == column) return &part;
    if (part.column.empty()) found = &part;
  }
  return found;
}

}  // namespace

std::string part_name(const Role& role, std::string_view column) {
  return column.empty() ? role.name : role.name + '.' + std::string(column);
}

std::pair<const Role*, std::string_view> Case::part_named(std::string_view name) const {
  for (const Role& role : description_->roles) {
    if (role.name == name) return {&role, {}};
    for (const std::string& column : role.columns) {
      if (part_name(role, column) == name) return {&role, column};
    }
  }
  throw std::logic_error(fmt::format("{} has no role or column {}", description_->name, name));
}

Case& Case::place(std::string_view name, Placement placement) {
  if (runs_on_cpu()) return *this;
  if (const auto known = std::ranges::find(placements_, name, &Placed::name); known != placements_.end()) {
    known->placement = placement;
    known->given = true;
    return *this;
  }
  const auto [role, column] = part_named(name);
  placements_.insert(std::ranges::upper_bound(placements_, role, {}, &Placed::role),
                     {role, column, placement, true});
  return *this;
}

Case& Case::encode(std::string_view name, Encoding encoding) {
  const auto [role, column] = part_named(name);
  encodings_.push_back({role, column, encoding});
  return *this;
}

void Case::resolve_parts() {
  std::erase_if(placements_, [&](const Placed& p) {
    return (p.role->kind == Role::scratch && !variant_->is_module &&
            std::ranges::count(variant_->roles, p.role->name) == 0) ||
           lacks(*p.role, p.column);
  });
  std::erase_if(encodings_, [&](const Encoded& e) { return lacks(*e.role, e.column); });
  // A placement that every column overrides should not count, so the role takes its first column's.
  for (auto& [role, column, own, given] : placements_) {
    const std::size_t listed = std::ranges::count(placements_, role, &Placed::role);
    if (column.empty() && listed > 1 && listed > columns_of(*role).size())
      own = placement(role->name, role->columns.front());
  }
}

void Case::unplace(const Role& role) {
  std::erase_if(placements_, [&](const Placed& placed) { return placed.role == &role; });
}

void Case::keep_inputs(const std::function<bool(const Role&, std::string_view)>& is_read) {
  const auto is_unread = [&](const auto& part) {
    return part.role->kind == Role::input && !is_read(*part.role, part.column);
  };
  std::erase_if(placements_, is_unread);
  std::erase_if(encodings_, is_unread);
  drop_inapplicable_settings();
}

/// Columns that lie alike count as their role, so that an id does not depend on how their placement was
/// spelt.
void Case::add_placement_facts(const Placed& placed, std::vector<std::string>& facts) const {
  const Role& role = *placed.role;
  const auto add = [&](const Placed& one) {
    if (one.placement != default_placement())
      facts.push_back(("placement." + one.name() + '=').append(one.placement.name));
  };
  const auto differs = [&](const Placed& other) {
    return other.role == &role && other.placement != placed.placement;
  };
  if (std::ranges::none_of(placements_, differs)) return add(placed);
  for (const std::string& column : columns_of(role)) add({&role, column, placement(role.name, column)});
}

void Case::add_encoding_facts(const Role& role, std::vector<std::string>& facts) const {
  const auto add = [&](std::string_view column) {
    if (encoding(role.name, column) == Encoding::packed) facts.push_back("packed." + part_name(role, column));
  };
  if (role.columns.empty()) add({});
  std::ranges::for_each(columns_of(role), add);
}

std::span<const std::string> Case::columns_of(const Role& role) const {
  return std::span(role.columns).first(role.column_count ? role.column_count(*this) : role.columns.size());
}

bool Case::lacks(const Role& role, std::string_view column) const {
  return !column.empty() && std::ranges::count(columns_of(role), column) == 0;
}

Placement Case::placement(std::string_view role, std::string_view column) const {
  const Placed* found = entry_for_column(placements_, role, column);
  if (found == nullptr)
    throw std::logic_error(fmt::format("{} {} has no role {}", description_->name, variant_->name, role));
  return found->placement;
}

const Case::Placed* Case::placed(std::string_view role) const {
  return entry_for_column(placements_, role, {});
}

Encoding Case::encoding(std::string_view role, std::string_view column) const {
  const Encoded* found = entry_for_column(encodings_, role, column);
  return found != nullptr ? found->encoding : Encoding::plain;
}

bool Case::places_any_off_device() const {
  return std::ranges::any_of(placements_,
                             [](const Placed& placed) { return placed.placement != placements::device; });
}

bool Case::packs_any() const {
  return std::ranges::count(encodings_, Encoding::packed, &Encoded::encoding) != 0;
}

}  // namespace opsweep
