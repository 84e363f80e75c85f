#include "operators/query/binding/term.hpp"

#include <algorithm>

namespace opsweep::query {
namespace {

using Op = Term::Op;

constexpr Range kTruth{0, 1};

Term made(Op op, std::vector<Term> operands, i128 low, i128 high, i64 value = 0) {
  const bool fits = low == static_cast<i64>(low) && high == static_cast<i64>(high);
  if (fits && std::ranges::all_of(operands, [](const Term& each) { return each.op == Op::constant; }))
    return constant(static_cast<i64>(low));
  return {.op = op,
          .value = value,
          .operands = std::move(operands),
          .bounds = fits ? Range{static_cast<i64>(low), static_cast<i64>(high)} : Range{}};
}

Term test(Op op, std::vector<Term> operands) {
  return {.op = op, .operands = std::move(operands), .bounds = kTruth};
}

Term connected(Op op, std::vector<Term> conditions) {
  const bool is_all = op == Op::all;
  std::vector<Term> kept;
  for (Term& condition : conditions) {
    if (condition.op == Op::constant && (condition.value != 0) != is_all) return constant(is_all ? 0 : 1);
    if (condition.op == Op::constant) continue;
    const auto twin = std::ranges::find_if(kept, [&](const Term& other) {
      return other.op == Op::within && condition.op == Op::within && other.operands == condition.operands;
    });
    if (twin == kept.end()) {
      kept.push_back(std::move(condition));
      continue;
    }
    // An intersection is what the union of the complements leaves out.
    const auto side = [&](Term term) { return is_all ? negation(std::move(term)) : term; };
    std::vector<Range> ranges = side(*twin).ranges;
    std::ranges::copy(side(condition).ranges, std::back_inserter(ranges));
    *twin = side(within(std::move(condition.operands[0]), std::move(ranges)));
  }
  if (kept.empty()) return constant(is_all ? 1 : 0);
  return kept.size() == 1 ? std::move(kept[0]) : test(op, std::move(kept));
}

}  // namespace

std::set<std::size_t> Term::fields() const {
  std::set<std::size_t> all;
  if (op == Op::field) all.insert(value);
  for (const Term& operand : operands) all.merge(operand.fields());
  return all;
}

double Term::selectivity() const {
  double share = op == Op::within ? 0 : 1;
  switch (op) {
    case Op::constant:
      return value != 0 ? 1 : 0;
    case Op::within:
      for (const Range& range : ranges) share += static_cast<double>(range.count());
      return share / static_cast<double>(operands[0].bounds.count());
    case Op::equal:
      return 1 / static_cast<double>(std::max(operands[0].bounds.count(), operands[1].bounds.count()));
    case Op::all:
      for (const Term& operand : operands) share *= operand.selectivity();
      return share;
    case Op::any:
    case Op::negation:
      for (const Term& operand : operands) share *= 1 - operand.selectivity();
      return op == Op::any ? 1 - share : share;
    default:
      return 0.5;
  }
}

Term constant(i64 value) { return {.value = value, .bounds = {value, value}}; }

Term operator+(Term left, Term right) {
  if (left == constant(0)) return right;
  if (right == constant(0)) return left;
  const Range a = left.bounds;
  const Range b = right.bounds;
  return made(Op::add, {std::move(left), std::move(right)}, i128{a.low} + b.low, i128{a.high} + b.high);
}

Term operator-(Term left, Term right) {
  if (right == constant(0)) return left;
  const Range a = left.bounds;
  const Range b = right.bounds;
  return made(Op::subtract, {std::move(left), std::move(right)}, i128{a.low} - b.high, i128{a.high} - b.low);
}

Term operator*(Term left, Term right) {
  if (right == constant(1)) return left;
  const Range a = left.bounds;
  const Range b = right.bounds;
  const auto [low, high] =
      std::minmax({i128{a.low} * b.low, i128{a.low} * b.high, i128{a.high} * b.low, i128{a.high} * b.high});
  return made(Op::multiply, {std::move(left), std::move(right)}, low, high);
}

Term shifted_right(Term operand, int bits) {
  if (bits == 0) return operand;
  const Range a = operand.bounds;
  return made(Op::shift_right, {std::move(operand)}, a.low >> bits, a.high >> bits, bits);
}

Term low_bits(Term operand, int bits) {
  const i64 mask = (i64{1} << bits) - 1;
  if (operand.op == Op::constant) return constant(operand.value & mask);
  return made(Op::low_bits, {std::move(operand)}, 0, mask, bits);
}

Term less(Term left, Term right) { return test(Op::less, {std::move(left), std::move(right)}); }
Term equal(Term left, Term right) { return test(Op::equal, {std::move(left), std::move(right)}); }

Term within(Term operand, std::vector<Range> ranges) {
  std::ranges::sort(ranges);
  std::vector<Range> merged;
  for (Range range : ranges) {
    range = {std::max(range.low, operand.bounds.low), std::min(range.high, operand.bounds.high)};
    if (range.low > range.high) continue;
    if (merged.empty() || range.low > i128{merged.back().high} + 1) merged.push_back(range);
    merged.back().high = std::max(merged.back().high, range.high);
  }
  if (merged.empty() || merged.front() == operand.bounds) return constant(merged.empty() ? 0 : 1);
  Term term = test(Op::within, {std::move(operand)});
  term.ranges = std::move(merged);
  return term;
}

Term within(Term operand, i128 low, i128 high) {
  low = std::max<i128>(low, operand.bounds.low);
  high = std::min<i128>(high, operand.bounds.high);
  if (low > high) return constant(0);
  return within(std::move(operand), {{static_cast<i64>(low), static_cast<i64>(high)}});
}

Term recoded(Term operand, std::vector<i32> codes) {
  if (codes.empty()) return operand;
  if (operand.op == Op::constant) return constant(codes.at(operand.value));
  const auto [low, high] = std::ranges::minmax(codes);
  return {
      .op = Op::recode, .operands = {std::move(operand)}, .codes = std::move(codes), .bounds = {low, high}};
}

Term all_of(std::vector<Term> conditions) { return connected(Op::all, std::move(conditions)); }
Term any_of(std::vector<Term> conditions) { return connected(Op::any, std::move(conditions)); }

Term negation(Term condition) {
  if (condition.op == Op::constant) return constant(condition.value == 0 ? 1 : 0);
  if (condition.op != Op::within) return test(Op::negation, {std::move(condition)});
  const Range bounds = condition.operands[0].bounds;
  std::vector<Range> gaps;
  i128 next = bounds.low;
  for (const Range& range : condition.ranges) {
    if (next < range.low) gaps.push_back({static_cast<i64>(next), range.low - 1});
    next = i128{range.high} + 1;
  }
  if (next <= bounds.high) gaps.push_back({static_cast<i64>(next), bounds.high});
  return within(std::move(condition.operands[0]), std::move(gaps));
}

Term choice(Term condition, Term if_true, Term if_false) {
  if (condition.op == Op::constant) return condition.value != 0 ? if_true : if_false;
  const Range bounds{std::min(if_true.bounds.low, if_false.bounds.low),
                     std::max(if_true.bounds.high, if_false.bounds.high)};
  return {.op = Op::choice,
          .operands = {std::move(condition), std::move(if_true), std::move(if_false)},
          .bounds = bounds};
}

}  // namespace opsweep::query
