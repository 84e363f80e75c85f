#pragma once

#include <algorithm>

#include "harness/user_kernels/contract.hpp"
#include "operators/common/variant.hpp"
#include "operators/top_k/arguments.hpp"

namespace opsweep {

std::unique_ptr<Workload> make_auto_top_k(const Job& job);
std::unique_ptr<Workload> make_cub_top_k(const Job& job);
std::unique_ptr<Workload> make_cpu_top_k(const Job& job);
Contract top_k_contract();

/// As with SQL's LIMIT, fewer rows are given whole.
inline u64 rows_to_keep(const Case& c) { return std::min(c.count("k"), c.count("rows")); }

template <class T>
KeyWindow<T> whole_window(const Job& job) {
  const Statistics& keys = job.input().column("key").statistics.value();
  return {static_cast<T>(keys.min), static_cast<Bits<T>>(offset_from(keys.min, keys.max)),
          rows_to_keep(job.settings)};
}

template <class T>
RankedRows<T> allocate_ranked_rows(Workspace& workspace, const std::string& role, u64 rows) {
  return {workspace.allocate<T>(role, rows), workspace.allocate<i64>(role, rows)};
}

/// Of some of the greatest rows, given the least key of all.
struct TopRows {
  u64 sum = 0;
  Checksum above{};
  std::vector<u64> ties{};

  void add(i64 key, u64 row, i64 kth) {
    sum += static_cast<u64>(key);
    if (key == kth) return ties.push_back(row);
    above.add_row({key, static_cast<i64>(row)});
  }
  void operator+=(const TopRows& other) {
    sum += other.sum;
    above += other.above;
    ties.insert(ties.end(), other.ties.begin(), other.ties.end());
  }
};

inline Answers top_k_answers(i64 kth, u64 sum) {
  return {{"kth", std::to_string(kth)}, {"sum", std::to_string(static_cast<i64>(sum))}};
}

template <class Keys, class Rows>
Result observe_top_k(Keys keys, Rows rows) {
  struct Least {
    i64 key = std::numeric_limits<i64>::max();
    void operator+=(const Least& other) { key = std::min(key, other.key); }
  };
  const i64 kth = keys.empty() ? 0 : sum_over_pieces<Least>(keys.size(), [&](u64 first, u64 count) {
                                       return Least{std::ranges::min(read_piece(keys, first, count))};
                                     }).key;
  TopRows all = sum_over_pieces<TopRows>(keys.size(), [&](u64 first, u64 count) {
    const auto some_keys = read_piece(keys, first, count);
    const auto some_rows = read_piece(rows, first, count);
    TopRows piece;
    for (u64 i = 0; i < count; ++i) piece.add(some_keys[i], some_rows[i], kth);
    return piece;
  });
  return {top_k_answers(kth, all.sum), all.above, std::move(all.ties)};
}

}  // namespace opsweep
