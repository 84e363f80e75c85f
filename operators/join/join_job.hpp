#pragma once

#include <memory>
#include <optional>

#include "harness/user_kernels/contract.hpp"
#include "operators/common/variant.hpp"
#include "operators/join/inputs.hpp"

namespace opsweep {

/// What every variant of the join is set up from.
struct JoinJob : Job {
  [[nodiscard]] u64 build_rows() const { return input("build").rows(); }
  [[nodiscard]] u64 probe_rows() const { return input("probe").rows(); }
  [[nodiscard]] const Statistics& build_keys() const {
    return input("build").column("key").statistics.value();
  }
  [[nodiscard]] const Statistics& probe_keys() const {
    return input("probe").column("key").statistics.value();
  }
  [[nodiscard]] bool writes_rows() const { return settings.word("output") == "rows"; }
  [[nodiscard]] JoinKind kind() const { return kind_of(settings); }
  [[nodiscard]] bool is_wide() const { return opsweep::is_wide(settings); }
  /// How many a side has among the inputs.
  [[nodiscard]] u32 payloads(std::string_view role) const { return input(role).columns.size() - 1; }
  /// Whether a key's duplicates are summed up before they are probed.
  [[nodiscard]] bool folds() const {
    return !(writes_rows() && has_pairs(kind())) && !build_keys().is_unique;
  }
  [[nodiscard]] bool lists_repeats() const { return !folds() && !build_keys().is_unique; }
  /// The kernel that probes a kind of table, by default the hash table that the build keys call for.
  [[nodiscard]] std::string kernel_name(const char* table = nullptr) const;
  /// The bytes of a row of `output: rows`.
  [[nodiscard]] u64 output_row_bytes() const;
  [[nodiscard]] u64 output_room() const {
    return writes_rows() ? settings.optional_integer("output_rows").value_or(output_rows) : 0;
  }
  /// The values from the least build key to the greatest, if the keys are unique and close enough for a table
  /// to have a place for each.
  [[nodiscard]] std::optional<u64> narrow_key_range() const;
  /// Throws Unsupported unless the handles of wide rows, which are as wide as keys, can number so many of a
  /// side.
  void check_handles(std::string_view role, u64 rows) const;
  /// The slots of one hash table, of which one is sure to stay empty.
  [[nodiscard]] u64 slots(u64 slot_bytes) const;
};

/// Calls `make(job, T{})` with the type of the keys.
template <class Make>
std::unique_ptr<Workload> with_key_type(const Job& job, Make make) {
  return with_width(job.input("build").column("key").value_bytes(),
                    [&](auto key) { return make(JoinJob{job}, key); });
}

template <template <class> class Join>
std::unique_ptr<Workload> make_for_key_type(const Job& job) {
  return with_key_type(job, []<class T>(const JoinJob& join, T) { return std::make_unique<Join<T>>(join); });
}

std::unique_ptr<Workload> make_auto_join(const Job& job);
std::unique_ptr<Workload> make_linear_probing_join(const Job& job);
std::unique_ptr<Workload> make_perfect_join(const Job& job);
std::unique_ptr<Workload> make_shared_memory_join(const Job& job);
std::unique_ptr<Workload> make_radix_join(const Job& job);
/// As `radix`, but it samples the build side first, and uses one table if there are at most `max_keys` keys.
std::unique_ptr<Workload> make_sampling_join(const Job& job, u64 max_keys);
std::unique_ptr<Workload> make_merge_join(const Job& job);
std::unique_ptr<Workload> make_sort_merge_join(const Job& job);
std::unique_ptr<Workload> make_spilling_join(const Job& job);
std::unique_ptr<Workload> make_host_partitioned_join(const Job& job);
std::unique_ptr<Workload> make_cooperative_join(const Job& job);
std::unique_ptr<Workload> make_cpu_join(const Job& job);
std::unique_ptr<Workload> make_cpu_radix_join(const Job& job);
Contract join_contract();

}  // namespace opsweep
