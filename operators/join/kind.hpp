// The kinds of join. Besides pairs of partners, or in their place, a join may write lone rows of one side.
#pragma once

#include "ptx/atomics.hpp"
#include "ptx/contract/join_kind.hpp"

namespace opsweep {

constexpr bool has_pairs(JoinKind kind) { return kind != JoinKind::semi && kind != JoinKind::anti; }
constexpr bool is_outer(JoinKind kind) { return kind == JoinKind::left || kind == JoinKind::full; }

/// What becomes of the rows that are looked up in a table.
struct JoinRule {
  enum class Lone : u8 { none, matched, unmatched };

  bool writes_pairs = true;
  Lone lone = Lone::none;
  /// If a side is missing, lone rows add nothing to the sum. Otherwise they add their payloads.
  Missing missing = Missing::none;

  static constexpr JoinRule for_probe_rows(JoinKind kind) {
    const Lone lone = kind == JoinKind::inner  ? Lone::none
                      : kind == JoinKind::semi ? Lone::matched
                                               : Lone::unmatched;
    return {has_pairs(kind), lone, is_outer(kind) ? Missing::build : Missing::none};
  }
  /// A full join ends by looking its build rows up.
  static constexpr JoinRule for_build_rows() { return {false, Lone::unmatched, Missing::probe}; }
};

/// Build rows that do not fit a table together take several rounds, and each probe row meets them all.
struct JoinRound {
  bool is_first = true;
  bool is_last = true;
  /// For each probe row, whether it has had a partner. A single round does not touch it.
  u8* seen = nullptr;
  /// For a full join: for each place in the table, whether a probe row has found the key there.
  u8* hits = nullptr;

  /// Of rows that are looked up together, gives the mask of those that `rule` writes on their own.
  /// `for_each_row(visit)` calls `visit(bit, position)` for each.
  template <class ForEachRow>
  [[nodiscard]] OPSWEEP_HOST_DEVICE u32 lone_rows(const JoinRule& rule, u32 rows, u32 matched,
                                                  ForEachRow for_each_row) const {
    u32 earlier = 0;
    if (!is_first) for_each_row([&](u32 bit, u64 position) { earlier |= u32{seen[position]} << bit; });
    if (!is_last)
      for_each_row([&](u32 bit, u64 position) { seen[position] = (earlier | matched) >> bit & 1; });
    if (rule.lone == JoinRule::Lone::matched) return matched & ~earlier;
    return is_last ? rows & ~(matched | earlier) : 0;
  }

  /// For a key that is in the table at `place`: notes a probe row's hit, or says whether a build row had one.
  [[nodiscard]] OPSWEEP_HOST_DEVICE bool counts_as_matched(const JoinRule& rule, u64 place) const {
    if (rule.missing == Missing::probe) return hits[place] != 0;
    set_flag(&hits[place]);
    return true;
  }
};

}  // namespace opsweep
