#include "harness/yaml/range.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace opsweep::reader {
namespace {

Decimal number_in(const Field& range, const Field& part, Quantity quantity) {
  Field named = part;
  named.key = range.key + '.' + part.key;
  const std::string& text = named.scalar();
  return named.blame([&] { return parse_number(text, quantity); });
}

}  // namespace

Range::Range(const Field& field, Quantity quantity) {
  if (field.find("values") != nullptr) {
    field.refuse("`values` makes a column; an axis is a plain list, such as [1, 2, 3]");
  }
  field.allow_keys({"from", "to", "times", "step"}, "a range");
  const Field* from = field.find("from");
  const Field* to = field.find("to");
  const Field* step = field.find("step");
  const Field* times = field.find("times");
  if (from == nullptr || to == nullptr || (step == nullptr) == (times == nullptr)) {
    field.refuse("a range needs `from`, `to`, and either `times` or `step`");
  }
  const Decimal first = number_in(field, *from, quantity);
  const Decimal last = number_in(field, *to, quantity);
  if (last < first) {
    field.refuse("the axis is empty, since `from` is above `to`");
  }
  if (step != nullptr) {
    take_steps(field, first, last, number_in(field, *step, quantity));
  } else {
    take_multiples(field, first, last, number_in(field, *times, Quantity::real));
  }
}

Decimal Range::operator[](std::uint64_t index) const {
  return multiples_.empty() ? Decimal{.digits = first_ + (step_ * index), .exponent = unit_}
                            : multiples_[index];
}

void Range::take_steps(const Field& field, Decimal from, Decimal to, Decimal step) {
  if (step.digits <= 0) {
    field.refuse("`step` must be above 0");
  }
  unit_ = std::min({from.exponent, to.exponent, step.exponent});
  const auto in_units = [&](const Decimal& number) {
    const std::optional<Int128> units = number.in_units_of(unit_);
    if (!units) {
      field.refuse("`from`, `to` and `step` are too many orders of magnitude apart");
    }
    return *units;
  };
  first_ = in_units(from);
  step_ = in_units(step);
  const Int128 size = ((in_units(to) - first_) / step_) + 1;
  size_ = static_cast<std::uint64_t>(std::min<Int128>(size, std::numeric_limits<std::uint64_t>::max()));
}

void Range::take_multiples(const Field& field, Decimal from, Decimal to, Decimal factor) {
  constexpr std::size_t max_multiples = 10'000;
  if (!(Decimal{.digits = 1} < factor)) {
    field.refuse("`times` must be above 1");
  }
  if (from.digits <= 0) {
    field.refuse(
        "with `times`, `from` must be above 0; list other values beside the range: [0, {from: 1, ...}]");
  }
  for (Decimal value = from; !(to < value); value = value * factor) {
    if (multiples_.size() == max_multiples) {
      field.refuse(fmt::format("`times` gives more than {} values; use a larger factor", max_multiples));
    }
    multiples_.push_back(value);
  }
  size_ = multiples_.size();
}

}  // namespace opsweep::reader
