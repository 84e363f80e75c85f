// What `auto` runs: of the variants that fit the memory, the one that the model of costs favours.
#include <algorithm>

#include "operators/join/costs.hpp"
#include "operators/join/wide/variants.hpp"

namespace opsweep {
namespace {

using namespace join_costs;

constexpr u64 kMaxCounterBytes = 64;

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
  const u64 max_scratch = max_scratch_bytes<T>(job);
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
  const u64 besides = build.device_bytes_to_stay() +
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
    candidates.push_back({"radix", radix_ns<T>(job, build_runs(job), plan_radix_join<T>(job)) +
                                       (keys_for_one_table<T>(job) != 0 ? MachineCosts::kSample : 0)});
  }
  return cheapest(candidates, any_table);
}

}  // namespace

std::unique_ptr<Workload> make_auto_join(const Job& any_job) {
  if (is_wide(any_job.settings)) return make_wide_auto_join(any_job);
  return with_key_type(any_job, []<class T>(const JoinJob& job, T) {
    const std::string chosen = choose_join<T>(job);
    job.workspace.note("algorithm", chosen);
    if (chosen == "radix") return make_sampling_join(job, keys_for_one_table<T>(job));
    return job.settings.description().variant(chosen).make(job);
  });
}

}  // namespace opsweep
