#pragma once

#include <limits>
#include <set>
#include <vector>

#include "ptx/portable.hpp"

namespace opsweep::query {

using i128 = __int128;

/// Both ends belong to it.
struct Range {
  i64 low = std::numeric_limits<i64>::min();
  i64 high = std::numeric_limits<i64>::max();

  [[nodiscard]] i128 count() const { return i128{high} - low + 1; }
  auto operator<=>(const Range&) const = default;
};

/// An expression on the stored integers of one row. A condition gives 1 or 0.
struct Term {
  enum class Op : u8 {
    field,     ///< The field numbered `value`.
    constant,  ///< `value`.
    add,
    subtract,
    multiply,
    shift_right,  ///< By `value` bits, keeping the sign.
    low_bits,     ///< The lowest `value` bits.
    less,
    equal,
    within,  ///< Whether the operand is in one of `ranges`, which ascend and do not touch.
    recode,  ///< `codes[operand]`.
    all,
    any,
    negation,
    choice,  ///< The second operand if the first holds, and otherwise the third.
  };

  Op op = Op::constant;
  i64 value = 0;
  std::vector<Term> operands{};
  std::vector<Range> ranges{};
  std::vector<i32> codes{};
  /// What it can give for a row that has passed the steps before it. Where that may need more than 64 bits,
  /// it is the whole range: the reference then refuses a row that overflows, so the variants need not look.
  Range bounds{};

  [[nodiscard]] std::set<std::size_t> fields() const;
  /// The share of rows for which it holds, if values are uniform and independent.
  [[nodiscard]] double selectivity() const;

  bool operator==(const Term&) const = default;
};

// These build terms, fold what is constant, and merge the tests of one operand.

Term constant(i64 value);
Term operator+(Term left, Term right);
Term operator-(Term left, Term right);
Term operator*(Term left, Term right);
Term shifted_right(Term operand, int bits);
Term low_bits(Term operand, int bits);

Term less(Term left, Term right);
Term equal(Term left, Term right);
/// The ranges may overlap, be empty and come in any order.
Term within(Term operand, std::vector<Range> ranges);
Term within(Term operand, i128 low, i128 high);
Term recoded(Term operand, std::vector<i32> codes);
Term all_of(std::vector<Term> conditions);
Term any_of(std::vector<Term> conditions);
Term negation(Term condition);
Term choice(Term condition, Term if_true, Term if_false);

}  // namespace opsweep::query
