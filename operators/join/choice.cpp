// What `auto` runs: of the variants that fit the memory, the one that a small model of costs favours. Its
// constants are nanoseconds on an H100; only their ratios matter.
#include <algorithm>

#include "operators/join/shared_memory/shared_plan.hpp"
#include "operators/join/table_memory.hpp"

namespace opsweep {
namespace {

constexpr double kStreamNsPerByte = 1 / 3050.0;
constexpr double kL2AccessNs = 1 / 131.0;
constexpr double kL2MissNs = 1 / 55.0;
constexpr double kInsertNs = 1 / 22.0;
constexpr double kSharedInsertNs = 0.25;  // Every block inserts every row.
constexpr double kTableLaunchesNs = 5'000;
constexpr double kPassLaunchesNs = 25'000;
constexpr double kRadixLaunchesNs = 18'000;
constexpr double kCrowdedLaunchesNs = 30'000;
constexpr double kRepeatedKeysNsPerRow = 0.004;
constexpr double kMergeLaunchesNs = 15'000;
constexpr double kSampleNs = 20'000;
constexpr double kL1Bytes = 200 << 10;
constexpr u64 kLineBytes = 128;
constexpr u64 kMaxCounterBytes = 64;

struct Candidate {
  std::string variant;
  double ns;
};

template <class T>
double stream_ns(u64 rows) {
  return static_cast<double>(rows) * sizeof(Pair<T>) * kStreamNsPerByte;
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
u64 build_runs(const JoinJob& job) { return job.build_keys().runs.value_or(job.build_rows()); }
u64 probe_runs(const JoinJob& job) { return job.probe_keys().runs.value_or(job.probe_rows()); }

/// The share of random accesses to `bytes` that a cache misses.
double misses(double cache_bytes, u64 bytes) {
  return 1 - std::min(1.0, cache_bytes / std::max<u64>(bytes, 1));
}

/// Probes that match visit only the cache lines of the `keys` distinct keys. Half are taken to.
template <class T>
double one_table_ns(const JoinJob& job, const TableFacts& table, u64 keys) {
  const double l1_misses =
      (misses(kL1Bytes, table.slot_bytes) + misses(kL1Bytes, std::min(table.slot_bytes, keys * kLineBytes))) /
      2;
  // Each half of the L2 keeps its own copy of what its multiprocessors read.
  const double l2_misses = misses(0.55 * job.workspace.gpu().l2_bytes, table.slot_bytes);
  const bool is_unique = job.build_keys().is_unique;
  const double accesses = table.is_direct ? 1 : is_unique ? 1.15 : 1.9;
  double searching = probe_runs(job) * accesses * l1_misses * (kL2AccessNs + l2_misses * kL2MissNs);
  double insertion = 1 + l2_misses;
  if (table.is_direct) insertion = 0.4 + 1.3 * l2_misses;
  if (!is_unique) insertion = (job.lists_repeats() ? 1.5 : 1) * (1 + 0.6 * l2_misses);
  // Equal keys within a block share an insertion too.
  const double inserts = std::min<double>(build_runs(job), job.build_rows() * (1.0 * keys / kRepeatsBlock));
  double inserting = inserts * kInsertNs * insertion;
  const double table_ns = table.slot_bytes * kStreamNsPerByte;
  if (table.is_direct && job.probe_keys().is_sorted) searching = std::min(searching, table_ns);
  if (table.is_direct && job.build_keys().is_sorted) inserting = std::min(inserting, table_ns);
  if (!is_unique) inserting = std::max(inserting, job.build_rows() * kInsertNs / 4);
  const double building = (table.is_cleared ? table_ns : 0) + stream_ns<T>(job.build_rows()) / 2 + inserting;
  const double reading = stream_ns<T>(job.probe_rows());
  return kTableLaunchesNs + building +
         std::max(reading * (table.is_direct ? 1.1 : 1.27), reading / 2 + searching);
}

template <class T>
double merge_ns(const JoinJob& job) {
  return kMergeLaunchesNs + 1.15 * stream_ns<T>(job.build_rows() * (job.folds() ? 3 : 1) + job.probe_rows());
}

template <class T>
double shared_memory_ns(const JoinJob& job, u64 rounds) {
  return job.build_rows() * kSharedInsertNs + rounds * 1.05 * stream_ns<T>(job.probe_rows());
}

template <class T>
double radix_ns(const JoinJob& job, u64 keys) {
  const u64 rows = job.build_rows() + job.probe_rows();
  const int passes = radix_bits_to_fit<T>(job, 18) <= 11 ? 1 : 2;
  const double ns = kRadixLaunchesNs + passes * kPassLaunchesNs + (1.1 + 2.3 * passes) * stream_ns<T>(rows);
  if (job.build_keys().is_unique) return ns;
  const bool is_crowded = job.lists_repeats() && job.build_rows() > kMaxChainRows * keys;
  return ns + kPassLaunchesNs + rows * kRepeatedKeysNsPerRow +
         (job.lists_repeats() ? kCrowdedLaunchesNs : 0) +
         (is_crowded ? kCrowdedLaunchesNs + job.build_rows() * kInsertNs : 0);
}

/// The most distinct build keys with which one table would beat radix by more than it takes to find that out.
template <class T>
u64 keys_for_one_table(const JoinJob& job) {
  if (job.build_keys().is_unique || job.workspace.input("build").is_read_over_link()) return 0;
  const auto is_worth_it = [&](u64 keys) {
    const TableFacts table = hash_table<T>(job, slots_for_sampled_keys(keys, job.workspace.gpu()));
    return one_table_ns<T>(job, table, keys) + kSampleNs < radix_ns<T>(job, keys);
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

std::string cheapest(const std::vector<Candidate>& candidates, const std::string& otherwise) {
  return candidates.empty() ? otherwise : std::ranges::min(candidates, {}, &Candidate::ns).variant;
}

template <class T>
std::string choose_join(const JoinJob& job) {
  const Workspace& workspace = job.workspace;
  if (!workspace.is_on_device("table"))
    return cheapest(one_table_candidates<T>(job, 2 * hash_table<T>(job).bytes), {});

  const u64 output_bytes = workspace.is_on_device("output") ? job.output_room() * job.output_row_bytes() : 0;
  u64 room = workspace.device_bytes_left() -
             std::min(workspace.device_bytes_left(), output_bytes + kMaxCounterBytes);
  if (job.lists_repeats()) room -= room / kListPiecesBudgetDivisor;
  const u64 max_scratch = (job.build_rows() + job.probe_rows()) * sizeof(Pair<T>) * 5 / 2;
  const u64 max_table_bytes = std::min(room, std::max(max_scratch, hash_table<T>(job).bytes));
  std::string any_table = cheapest(one_table_candidates<T>(job, max_table_bytes), "spilling");
  // The link is slower than any table, and one table lets the probe side stream past it.
  if (workspace.input("probe").starts_on_host()) return any_table;

  // For repeated keys, radix needs such a table too.
  std::vector<Candidate> candidates = one_table_candidates<T>(
      job, job.build_keys().is_unique ? std::min(room, max_scratch) : max_table_bytes);
  const FeedShape& build = workspace.input("build");
  // What the other variants need besides their scratch: a whole build side, and flags for the rows that
  // matched.
  const u64 besides = build.landing_bytes(build.rows) +
                      (job.kind() != JoinKind::inner ? (build.rows + job.probe_rows()) * 4 / 3 : 0);
  const bool may_reread_build = !build.is_read_over_link() && besides <= room;
  const u64 rounds = ceil_div(job.build_rows(), plan_shared_join<T>(job, 0).rows_per_round);
  // In shared memory, one thread walks a key's whole chain.
  if (may_reread_build && rounds <= kMaxSharedRounds && !job.lists_repeats())
    candidates.push_back({"shared_memory", shared_memory_ns<T>(job, rounds)});
  if (may_reread_build && job.build_keys().is_sorted && job.probe_keys().is_sorted &&
      besides + max_scratch / 2 <= room)
    candidates.push_back({"merge", merge_ns<T>(job)});
  constexpr u64 kMaxRadixCounterBytes = 64 << 20;
  if (besides + max_scratch + std::min(max_scratch, kMaxRadixCounterBytes) <= room) {
    candidates.push_back(
        {"radix", radix_ns<T>(job, build_runs(job)) + (keys_for_one_table<T>(job) != 0 ? kSampleNs : 0)});
  }
  return cheapest(candidates, any_table);
}

}  // namespace

std::unique_ptr<Workload> make_auto_join(const Job& any_job) {
  return with_key_type(any_job, []<class T>(const JoinJob& job, T) {
    const std::string chosen = choose_join<T>(job);
    job.workspace.note("algorithm", chosen);
    if (chosen == "radix") return make_sampling_join(job, keys_for_one_table<T>(job));
    return job.settings.description().variant(chosen).make(job);
  });
}

}  // namespace opsweep
