#include "operators/group_by/reference.hpp"

#include <omp.h>

#include <algorithm>
#include <deque>
#include <optional>
#include <utility>

#include "harness/relation/table_walk.hpp"
#include "operators/group_by/variants.hpp"

namespace opsweep {
namespace {

// Primes: keys are spread by their remainders, which has nothing in common with the variants' hashes.
constexpr u64 kShards = 1021;
constexpr u64 kRecentKeys = 32749;

struct PartialSum {
  i64 key;
  u64 sum;
};

/// One thread's rows, in shards by key. Summing recent keys first keeps few groups from needing a long sort.
struct ThreadRows {
  std::vector<std::optional<PartialSum>> recent{kRecentKeys};
  std::vector<std::deque<PartialSum>> shards{kShards};

  void add(i64 key, u64 value) {
    std::optional<PartialSum>& entry = recent[static_cast<u64>(key) % kRecentKeys];
    if (entry && entry->key == key) {
      entry->sum += value;
      return;
    }
    retire(entry);
    entry = {key, value};
  }

  void retire(const std::optional<PartialSum>& entry) {
    if (entry) shards[static_cast<u64>(entry->key) % kShards].push_back(*entry);
  }
};

GroupSummary summarise(std::vector<PartialSum>& rows) {
  std::sort(rows.begin(), rows.end(), [](const PartialSum& a, const PartialSum& b) { return a.key < b.key; });
  GroupSummary summary;
  u64 sum = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    sum += rows[i].sum;
    if (i + 1 == rows.size() || rows[i + 1].key != rows[i].key)
      summary.add(rows[i].key, std::exchange(sum, 0));
  }
  return summary;
}

}  // namespace

Reference group_by_reference(const Relation& table) {
  std::vector<std::optional<ThreadRows>> by_thread(omp_get_max_threads());
  walk_table(table, [&](const RowBlock& block) {
    std::optional<ThreadRows>& mine = by_thread[omp_get_thread_num()];
    if (!mine) mine.emplace();
    for (std::size_t i = 0; i < block.columns[0].size(); ++i)
      mine->add(block.columns[0][i], block.columns[1][i]);
  });
  std::erase_if(by_thread, [](const auto& rows) { return !rows; });
  for (auto& rows : by_thread) {
    for (const auto& entry : rows->recent) rows->retire(entry);
  }

  GroupSummary all;
#pragma omp parallel
  {
    std::vector<PartialSum> gathered;
#pragma omp for schedule(dynamic)
    for (u64 shard = 0; shard < kShards; ++shard) {
      gathered.clear();
      for (const auto& rows : by_thread)
        gathered.insert(gathered.end(), rows->shards[shard].begin(), rows->shards[shard].end());
      const GroupSummary summary = summarise(gathered);
#pragma omp critical(group_by_reference)
      all += summary;
    }
  }
  return {all.result(), {.output_rows = all.groups}};
}

u64 group_by_reference_bytes(u64 rows) { return rows * (sizeof(PartialSum) + 2); }

}  // namespace opsweep
