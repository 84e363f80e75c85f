#pragma once

#include "operators/common/cardinality/cardinality.hpp"
#include "operators/join/one_table/one_table.hpp"

namespace opsweep {

/// Finds out from a sample whether a large build side has few distinct keys, and then builds a table that is
/// only as large as they need. It stays in the cache, even if most probes miss.
template <class Table>
class FewKeys {
  using T = typename Table::Key;

 public:
  /// `memory` has room for a key a row.
  FewKeys(const JoinJob& job, const GpuTable<Table>& memory, u64 max_keys)
      : gpu_(job.workspace.gpu()),
        max_keys_(max_keys),
        memory_(memory),
        table_(job, memory),
        estimator_(job.workspace),
        keys_(job.workspace.allocate_on_device<u64>(1)),
        counted_(job.workspace, 1) {}

  void start_sample(const Stream& stream, const ColumnRows<T>& build) const {
    estimator_.start_sample(stream, {build.keys, build.rows});
  }

  /// Waits for the sample, and if it shows few keys, builds the table and calls `probe(table)`. Says whether
  /// that has given the whole join.
  template <class Probe>
  bool try_to_join(Run& run, u64 rows, Probe probe) {
    const u64 keys = estimator_.finish_sample().likely_groups(rows);
    if (keys > max_keys_) return false;
    run.phase("build");
    const u64 slots = slots_for_sampled_keys(keys, gpu_);
    const u64 allowed_keys = slots < memory_.view().size ? kSampledKeysMargin * keys : rows;
    table_.use(memory_.shrunk_to(slots));
    fill(run.stream(), keys_, 0);
    table_.build(run, keys_.data(), allowed_keys);
    counted_.post(run.stream(), keys_);
    run.phase("probe");
    probe(table_);
    return counted_.wait().front() <= allowed_keys;
  }

 private:
  GpuLimits gpu_;
  u64 max_keys_;
  GpuTable<Table> memory_;
  OneTable<Table> table_;
  CardinalityEstimator<T> estimator_;
  LaunchableSpan<u64> keys_;
  Mailbox<u64> counted_;
};

}  // namespace opsweep
