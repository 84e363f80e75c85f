// A small model of what each variant costs, in nanoseconds.
#pragma once

#include <algorithm>

#include "operators/common/machine_costs.hpp"
#include "operators/join/shared_memory/shared_plan.hpp"
#include "operators/join/table_memory.hpp"

namespace opsweep::join_costs {

constexpr u64 kLineBytes = 128;

struct Candidate {
  std::string variant;
  double ns;
};

template <class T>
double stream_ns(const JoinJob& job, u64 rows) {
  return static_cast<double>(rows) * sizeof(Pair<T>) * MachineCosts(job.workspace).stream_per_byte;
}

/// What `auto` allows for scratch memory, or for a table with gaps: 2.5 times the input's pairs.
template <class T>
u64 max_scratch_bytes(const JoinJob& job) {
  return (job.build_rows() + job.probe_rows()) * sizeof(Pair<T>) * 5 / 2;
}

struct TableFacts {
  u64 bytes;
  u64 slot_bytes;
  bool is_cleared;
  /// Whether the key is the address, so that keys in order read and write the table in order.
  bool is_direct;
};

template <class T>
TableFacts hash_table(const JoinJob& job, u64 max_slots = ~u64{0}) {
  return with_hash_table<T>(job, [&]<class Table>(Table /*kind*/) {
    const u64 slots = std::min(max_slots, job.slots(sizeof(typename Table::Slot)));
    return TableFacts{hash_table_bytes<Table>(job, slots, job.build_rows()),
                      hash_table_bytes<Table>(job, slots, 0), true, false};
  });
}

template <class T>
TableFacts direct_table(const JoinJob& job, u64 range) {
  if (range == job.build_rows())
    return {(range + 1) * (sizeof(T) + hit_bytes(job)), range * sizeof(T), false, true};
  const u64 bytes = (range + 1) * (sizeof(typename GappedTable<T>::Slot) + hit_bytes(job));
  return {bytes, bytes, true, true};
}

/// Equal keys side by side share a visit to a table.
inline u64 build_runs(const JoinJob& job) { return job.build_keys().runs.value_or(job.build_rows()); }
inline u64 probe_runs(const JoinJob& job) { return job.probe_keys().runs.value_or(job.probe_rows()); }

/// The share of random accesses to `bytes` that a cache misses.
inline double misses(double cache_bytes, u64 bytes) {
  return 1 - std::min(1.0, cache_bytes / std::max<u64>(bytes, 1));
}

/// Probes that match visit only the cache lines of the `keys` distinct keys. Half are taken to.
template <class T>
double one_table_ns(const JoinJob& job, const TableFacts& table, u64 keys) {
  const MachineCosts machine(job.workspace);
  const double l1_misses = (misses(machine.l1_bytes, table.slot_bytes) +
                            misses(machine.l1_bytes, std::min(table.slot_bytes, keys * kLineBytes))) /
                           2;
  const double l2_misses = misses(machine.l2_bytes, table.slot_bytes);
  const bool is_unique = job.build_keys().is_unique;
  const double accesses = table.is_direct ? 1 : is_unique ? 1.05 : 1.9;
  double searching =
      probe_runs(job) * accesses * l1_misses * (machine.l2_access + l2_misses * machine.l2_miss);
  double insertion = 1 + l2_misses;
  if (table.is_direct) insertion = 0.4 + 1.3 * l2_misses;
  if (!is_unique) insertion = (job.lists_repeats() ? 1.5 : 1) * (1 + 0.6 * l2_misses);
  // Equal keys within a block share an insertion too.
  const double inserts = std::min<double>(build_runs(job), job.build_rows() * (1.0 * keys / kRepeatsBlock));
  double inserting = inserts * machine.insert * insertion;
  const double table_ns = table.slot_bytes * machine.stream_per_byte;
  if (table.is_direct && job.probe_keys().is_sorted) searching = std::min(searching, table_ns);
  if (table.is_direct && job.build_keys().is_sorted) inserting = std::min(inserting, table_ns);
  if (!is_unique) inserting = std::max(inserting, job.build_rows() * machine.insert / 4);
  const double building =
      (table.is_cleared ? table_ns : 0) + stream_ns<T>(job, job.build_rows()) / 2 + inserting;
  const double reading = stream_ns<T>(job, job.probe_rows());
  return MachineCosts::kTableLaunches + building +
         std::max(reading * (table.is_direct ? 1.1 : 1.27), reading / 2 + searching);
}

template <class T>
double merge_ns(const JoinJob& job) {
  return MachineCosts::kMergeLaunches +
         1.15 * stream_ns<T>(job, job.build_rows() * (job.folds() ? 3 : 1) + job.probe_rows());
}

template <class T>
double shared_memory_ns(const JoinJob& job, u64 rounds) {
  const double probing = job.probe_rows() * MachineCosts(job.workspace).shared_probe;
  return job.build_rows() * MachineCosts::kSharedInsert +
         rounds * std::max(1.05 * stream_ns<T>(job, job.probe_rows()), probing);
}

/// `pass_cost` is that of all the passes, as PartitionPlan gives it.
template <class T>
double radix_ns(const JoinJob& job, u64 keys, u32 passes, double pass_cost) {
  const MachineCosts machine(job.workspace);
  const u64 rows = job.build_rows() + job.probe_rows();
  const double ns = MachineCosts::kRadixLaunches + passes * MachineCosts::kPassLaunches +
                    (1.1 + 2.3 * pass_cost) * rows * sizeof(Pair<T>) * machine.partitioning_per_byte;
  if (job.build_keys().is_unique) return ns;
  const bool is_crowded = job.lists_repeats() && job.build_rows() > kMaxChainRows * keys;
  return ns + MachineCosts::kPassLaunches + 0.53 * rows * machine.l2_access +
         (job.lists_repeats() ? MachineCosts::kCrowdedLaunches : 0) +
         (is_crowded ? MachineCosts::kCrowdedLaunches + job.build_rows() * machine.insert : 0);
}

/// For rows that are pairs.
template <class T>
double radix_ns(const JoinJob& job, u64 keys, const PartitionPlan& plan) {
  return radix_ns<T>(job, keys, plan.passes.size(), plan.cost());
}

/// The most distinct build keys with which one table would beat radix by more than it takes to find that out.
template <class T>
u64 keys_for_one_table(const JoinJob& job) {
  if (job.build_keys().is_unique || job.workspace.input("build").is_read_over_link()) return 0;
  const PartitionPlan plan = plan_radix_join<T>(job);
  const auto is_worth_it = [&](u64 keys) {
    const TableFacts table = hash_table<T>(job, slots_for_sampled_keys(keys, job.workspace.gpu()));
    return one_table_ns<T>(job, table, keys) + MachineCosts::kSample < radix_ns<T>(job, keys, plan);
  };
  u64 keys = job.build_rows() / 2;
  while (keys != 0 && !is_worth_it(keys)) keys = keys * 3 / 4;
  return keys;
}

/// The variants with one table, if that takes at most `max_bytes`.
template <class T>
std::vector<Candidate> one_table_candidates(const JoinJob& job, u64 max_bytes) {
  std::vector<Candidate> candidates;
  const auto consider = [&](const char* variant, const TableFacts& table) {
    if (table.bytes <= max_bytes)
      candidates.push_back({variant, one_table_ns<T>(job, table, build_runs(job))});
  };
  if (const auto range = job.narrow_key_range()) consider("perfect", direct_table<T>(job, *range));
  consider("linear_probing", hash_table<T>(job));
  return candidates;
}

}  // namespace opsweep::join_costs
