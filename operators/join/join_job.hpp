#pragma once

#include <memory>

#include "harness/measure/workspace.hpp"

namespace opsweep {

/// What every variant of the join is set up from.
struct JoinJob {
  const Case& settings;
  const Catalogue& catalogue;
  Workspace& workspace;

  [[nodiscard]] u64 build_rows() const { return workspace.input("build").rows; }
  [[nodiscard]] u64 probe_rows() const { return workspace.input("probe").rows; }
  [[nodiscard]] bool writes_rows() const { return settings.word("output") == "rows"; }
  /// As kernels' names spell it.
  [[nodiscard]] const std::string& output_name() const { return settings.word("output"); }
  /// Whether a key's duplicates are summed up before they are probed.
  [[nodiscard]] bool folds() const { return !writes_rows() && !catalogue.unique_keys; }
  [[nodiscard]] u64 output_rows() const {
    return writes_rows() ? settings.optional_integer("output_rows").value_or(catalogue.output_rows) : 0;
  }
  [[nodiscard]] bool has_dense_keys() const {
    const u64 span = static_cast<u64>(catalogue.max_key) - static_cast<u64>(catalogue.min_key);
    return build_rows() == 0 || (catalogue.unique_keys && span == build_rows() - 1);
  }
  /// The slots of one open table, of which one is sure to stay empty.
  [[nodiscard]] u64 slots(u64 slot_bytes) const;
};

template <class T>
std::unique_ptr<Workload> make_linear_probing_join(const JoinJob& job);
template <class T>
std::unique_ptr<Workload> make_perfect_join(const JoinJob& job);
template <class T>
std::unique_ptr<Workload> make_shared_memory_join(const JoinJob& job);
template <class T>
std::unique_ptr<Workload> make_radix_join(const JoinJob& job);
template <class T>
std::unique_ptr<Workload> make_sort_merge_join(const JoinJob& job);
template <class T>
std::unique_ptr<Workload> make_cpu_join(const JoinJob& job);
template <class T>
std::unique_ptr<Workload> make_cpu_radix_join(const JoinJob& job);
template <class T>
std::unique_ptr<Workload> make_spilling_join(const JoinJob& job);
template <class T>
std::unique_ptr<Workload> make_host_partitioned_join(const JoinJob& job);
template <class T>
std::unique_ptr<Workload> make_cooperative_join(const JoinJob& job);

/// The variant that `auto` stands for.
template <class T>
std::string choose_join(const JoinJob& job);

}  // namespace opsweep
