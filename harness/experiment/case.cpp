#include "harness/experiment/case.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <stdexcept>

namespace opsweep {
namespace {

using SharedColumn = std::shared_ptr<const ColumnSource>;
using SharedTable = std::shared_ptr<const TableSource>;
using CompoundValue = std::shared_ptr<const Compound>;

const Case::Setting* find_setting(const std::vector<Case::Setting>& settings, std::string_view name) {
  // Planning spends much of its time here, and the last letter spares most calls of memcmp.
  const auto found = std::ranges::find_if(settings, [&](const auto& s) {
    const std::string& known = s.parameter->name;
    return known.size() == name.size() && known.back() == name.back() && known == name;
  });
  return found == settings.end() ? nullptr : &*found;
}

/// Keeps settings in the order of their declaration, the operator's own before the common ones.
void store(std::vector<Case::Setting>& settings, const Description& description, Case::Setting setting) {
  if (const auto* whole = std::get_if<std::int64_t>(&setting.value);
      whole != nullptr &&
      (setting.parameter->kind == ValueKind::real || setting.parameter->kind == ValueKind::duration)) {
    setting.value = static_cast<double>(*whole);
  }
  auto position = settings.begin();
  for (const auto* parameters : {&description.parameters, &common_parameters()}) {
    for (const Parameter& parameter : *parameters) {
      const bool present = position != settings.end() && position->parameter == &parameter;
      if (&parameter != setting.parameter) {
        position += present ? 1 : 0;
      } else if (present) {
        *position = std::move(setting);
        return;
      } else {
        settings.insert(position, std::move(setting));
        return;
      }
    }
  }
}

template <typename T>
const T* find_value(const Case& c, std::string_view name) {
  const Case::Setting* setting = find_setting(c.settings(), name);
  return setting == nullptr ? nullptr : std::get_if<T>(&setting->value);
}

template <typename T>
const T& required_value(const Case& c, std::string_view name) {
  const T* value = find_value<T>(c, name);
  if (value == nullptr) {
    throw std::logic_error(fmt::format("this {} case has no {} of that type", c.description().name, name));
  }
  return *value;
}

}  // namespace

Case::Case(std::shared_ptr<const Description> description, std::string_view variant, std::string benchmark)
    : description_(std::move(description)),
      variant_(&description_->variant(variant)),
      benchmark_(std::move(benchmark)) {
  settings_.reserve(description_->parameters.size() + common_parameters().size());
  for (const auto* parameters : {&description_->parameters, &common_parameters()}) {
    for (const Parameter& parameter : *parameters) {
      if (parameter.default_value) {
        settings_.push_back({.parameter = &parameter, .value = *parameter.default_value, .given = false});
      }
    }
  }
  placements_.reserve(description_->roles.size());
  for (const Role& role : description_->roles) {
    placements_.push_back({.role = &role, .placement = default_placement()});
  }
}

Case& Case::set(std::string_view name, Value value) {
  store(settings_, *description_,
        {.parameter = &description_->parameter(name), .value = std::move(value), .given = true});
  return *this;
}

Case& Case::resolve() {
  // Roles go first, since a setting's rule may look at those that remain.
  resolve_parts();
  drop_inapplicable_settings();
  if (description_->resolve) {
    description_->resolve(*this);
  }
  settings_.shrink_to_fit();
  return *this;
}

void Case::drop_inapplicable_settings() {
  std::vector<bool> is_dropped(settings_.size());
  for (std::size_t i = 0; i < settings_.size(); ++i) {
    const Parameter& parameter = *settings_[i].parameter;
    is_dropped[i] = parameter.applies && !parameter.applies(*this);
    if (is_dropped[i] && settings_[i].given && variant_->is_module &&
        std::ranges::count(common_parameters(), parameter.name, &Parameter::name) == 0)
      warn(fmt::format("{} is a setting of built-in variants, and does not apply to a module",
                       parameter.name));
  }
  std::erase_if(settings_, [&](const Setting& s) { return is_dropped[&s - settings_.data()]; });
}

void Case::derive(std::string_view name, Value value) {
  store(settings_, *description_,
        {.parameter = &description_->parameter(name), .value = std::move(value), .given = given(name)});
}

void Case::drop(std::string_view name) {
  const Parameter* parameter = &description_->parameter(name);
  std::erase_if(settings_, [&](const Setting& s) { return s.parameter == parameter; });
}

std::string Case::id() const {
  std::vector<std::string> facts;
  facts.reserve(8);
  for (const auto& [parameter, value, was_given] : settings_) {
    if (parameter->effect == Effect::none) continue;
    if (!parameter->default_from.empty() && find_setting(settings_, parameter->default_from)->value == value)
      continue;
    if (parameter->name == "seed" || parameter->default_value != value) {
      facts.push_back(parameter->name + '=' + identity(value));
    }
  }
  for (const Placed& placed : placements_) {
    if (placed.column.empty()) add_placement_facts(placed, facts);
    if (placed.column.empty() && !encodings_.empty()) add_encoding_facts(*placed.role, facts);
  }
  // Sorted, so that the order of an operator's parameters is free to change.
  std::ranges::sort(facts);
  std::string text =
      fmt::format("{}:{}\n{}\n{}", benchmark_.size(), benchmark_, description_->name, variant_->name);
  text.reserve(256);
  for (const std::string& fact : facts) {
    text.append("\n").append(fact);
  }
  return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size()));
}

std::string Case::label() const { return has("label") ? word("label") : ""; }

bool Case::has(std::string_view name) const { return find_setting(settings_, name) != nullptr; }

bool Case::given(std::string_view name) const {
  const Setting* setting = find_setting(settings_, name);
  return setting != nullptr && setting->given;
}

std::int64_t Case::integer(std::string_view name) const { return required_value<std::int64_t>(*this, name); }

std::uint64_t Case::count(std::string_view name) const { return static_cast<std::uint64_t>(integer(name)); }

std::optional<std::int64_t> Case::optional_integer(std::string_view name) const {
  const auto* value = find_value<std::int64_t>(*this, name);
  return value == nullptr ? std::nullopt : std::optional(*value);
}

double Case::real(std::string_view name) const { return required_value<double>(*this, name); }

std::optional<double> Case::optional_real(std::string_view name) const {
  const auto* value = find_value<double>(*this, name);
  return value == nullptr ? std::nullopt : std::optional(*value);
}

const std::string& Case::word(std::string_view name) const {
  return required_value<std::string>(*this, name);
}

const ColumnSource* Case::column(std::string_view name) const {
  const auto* value = find_value<SharedColumn>(*this, name);
  return value == nullptr ? nullptr : value->get();
}

const TableSource* Case::table(std::string_view name) const {
  const auto* value = find_value<SharedTable>(*this, name);
  return value == nullptr ? nullptr : value->get();
}

const Compound* Case::compound(std::string_view name) const {
  const auto* value = find_value<CompoundValue>(*this, name);
  return value == nullptr ? nullptr : value->get();
}

std::string to_text(const Value& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) {
    return std::to_string(*whole);
  }
  if (const auto* real = std::get_if<double>(&value)) {
    return fmt::format("{}", *real == 0 ? 0.0 : *real);  // -0 equals 0
  }
  if (const auto* word = std::get_if<std::string>(&value)) {
    return *word;
  }
  if (const auto* table = std::get_if<SharedTable>(&value)) {
    return (*table)->label;
  }
  if (const auto* compound = std::get_if<CompoundValue>(&value)) {
    return (*compound)->label;
  }
  return std::get<SharedColumn>(value)->label;
}

std::string identity(const Value& value) {
  if (const auto* table = std::get_if<SharedTable>(&value)) {
    return (*table)->content_hash;
  }
  if (const auto* compound = std::get_if<CompoundValue>(&value)) {
    return (*compound)->content_hash;
  }
  const auto* column = std::get_if<SharedColumn>(&value);
  return column == nullptr ? to_text(value) : (*column)->content_hash;
}

}  // namespace opsweep
