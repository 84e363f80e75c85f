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
constexpr double kRadixLaunchesNs = 30'000;
constexpr double kL1Bytes = 200 << 10;

struct Candidate {
  std::string variant;
  double ns;
};

template <class T>
double stream_ns(u64 rows) {
  return static_cast<double>(rows) * sizeof(Pair<T>) * kStreamNsPerByte;
}

template <class T>
u64 one_table_bytes(const JoinJob& job) {
  if (job.has_dense_keys()) return job.build_rows() * sizeof(T);
  return with_hash_table<T>(job, [&]<class Table>(Table /*kind*/) {
    constexpr u64 kSlotBytes = sizeof(SlotOf<Table>);
    return (job.slots(kSlotBytes) + 1) * kSlotBytes + job.build_rows() * link_bytes<Table>();
  });
}

template <class T>
double one_table_ns(const JoinJob& job) {
  const double bytes = std::max<u64>(one_table_bytes<T>(job), 1);
  const double l1_misses = 1 - std::min(1.0, kL1Bytes / bytes);
  // Each half of the L2 keeps its own copy of what its multiprocessors read.
  const double l2_misses = 1 - std::min(1.0, 0.55 * job.workspace.gpu().l2_bytes / bytes);
  const double accesses = job.has_dense_keys() ? 1 : 1.15;
  const double random = job.probe_rows() * accesses * l1_misses * (kL2AccessNs + l2_misses * kL2MissNs);
  const double probing =
      std::max(stream_ns<T>(job.probe_rows()) * accesses * 1.1, stream_ns<T>(job.probe_rows()) / 2 + random);
  const double building = job.build_rows() * kInsertNs * (job.has_dense_keys() ? 0.4 : 1) * (1 + l2_misses);
  return kTableLaunchesNs + building + probing;
}

template <class T>
double shared_memory_ns(const JoinJob& job, u64 rounds) {
  return job.build_rows() * kSharedInsertNs + rounds * 1.05 * stream_ns<T>(job.probe_rows());
}

template <class T>
double radix_ns(const JoinJob& job) {
  const int passes = radix_bits_to_fit<T>(job, 18) <= 11 ? 1 : 2;
  return passes * kRadixLaunchesNs + (1.1 + 2.3 * passes) * stream_ns<T>(job.build_rows() + job.probe_rows());
}

template <class T>
std::string choose_join(const JoinJob& job) {
  const Workspace& workspace = job.workspace;
  const char* one_table = job.has_dense_keys() ? "perfect" : "linear_probing";
  if (!workspace.is_on_device("table")) return one_table;

  const u64 output_bytes = workspace.is_on_device("output") ? job.output_room() * 3 * sizeof(T) : 0;
  const u64 room =
      workspace.device_bytes_left() - std::min(workspace.device_bytes_left(), output_bytes + sizeof(Totals));
  const bool table_fits = one_table_bytes<T>(job) <= room;
  // The link is slower than any table, and one table lets the probe side stream past it.
  if (workspace.input("probe").starts_on_host()) return table_fits ? one_table : "spilling";

  std::vector<Candidate> candidates;
  const u64 max_scratch = (job.build_rows() + job.probe_rows()) * sizeof(Pair<T>) * 5 / 2;
  if (table_fits && one_table_bytes<T>(job) <= max_scratch)
    candidates.push_back({one_table, one_table_ns<T>(job)});
  const FeedShape& build = workspace.input("build");
  const u64 landing = build.landing_bytes(build.rows);
  const u64 rounds = ceil_div(job.build_rows(), plan_shared_join<T>(job, 0).rows_per_round);
  if (rounds <= kMaxSharedRounds && !build.is_read_over_link() && landing <= room) {
    candidates.push_back({"shared_memory", shared_memory_ns<T>(job, rounds)});
  }
  constexpr u64 kMaxRadixCounterBytes = 64 << 20;
  if (landing + max_scratch + std::min(max_scratch, kMaxRadixCounterBytes) <= room) {
    candidates.push_back({"radix", radix_ns<T>(job)});
  }
  if (candidates.empty()) return table_fits ? one_table : "spilling";
  return std::ranges::min(candidates, {}, &Candidate::ns).variant;
}

}  // namespace

std::unique_ptr<Workload> make_auto_join(const Job& any_job) {
  return with_key_type(any_job, []<class T>(const JoinJob& job, T) {
    const std::string chosen = choose_join<T>(job);
    job.workspace.note("algorithm", chosen);
    return job.settings.description().variant(chosen).make(job);
  });
}

}  // namespace opsweep
