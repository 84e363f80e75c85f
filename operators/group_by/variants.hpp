#pragma once

#include <memory>

#include "harness/cuda/error.hpp"
#include "harness/user_kernels/contract.hpp"
#include "operators/common/variant.hpp"
#include "operators/group_by/group_output.hpp"

namespace opsweep {

std::unique_ptr<Workload> make_auto_group_by(const Job& job);
std::unique_ptr<Workload> make_hash_group_by(const Job& job);
std::unique_ptr<Workload> make_streaming_group_by(const Job& job);
std::unique_ptr<Workload> make_cub_group_by(const Job& job);
std::unique_ptr<Workload> make_cpu_group_by(const Job& job);
Contract group_by_contract();

template <class T>
GroupOutput<T> allocate_groups(const Job& job, LaunchablePtr<u64> count) {
  return {job.workspace.allocate<T>("output", job.output_rows),
          job.workspace.allocate<u64>("output", job.output_rows), count};
}

/// What will be left of the budget once the output and its counters are allocated.
inline u64 device_bytes_beside_output(const Job& job) {
  const u64 group_bytes = job.input().columns.front().value_bytes() + sizeof(u64);
  const u64 taken =
      2 * sizeof(u64) + (job.workspace.is_on_device("output") ? job.output_rows * group_bytes : 0);
  return job.workspace.device_bytes_left() - std::min(job.workspace.device_bytes_left(), taken);
}

struct GroupSummary {
  u64 groups = 0;
  u64 sum = 0;
  Checksum output;

  void add(i64 key, u64 group_sum) {
    ++groups;
    sum += group_sum;
    output.add_row({key, static_cast<i64>(group_sum)});
  }
  GroupSummary& operator+=(const GroupSummary& other) {
    groups += other.groups;
    sum += other.sum;
    output += other.output;
    return *this;
  }
  [[nodiscard]] Result result() const {
    return {{{"groups", std::to_string(groups)}, {"sum", std::to_string(static_cast<i64>(sum))}}, output};
  }
};

template <class Keys, class Sums>
Result observe_groups(Keys keys, Sums sums, u64 groups) {
  if (groups > keys.size())
    throw CaseFailure(Status::wrong_result, "it counts more groups than there are keys");
  return sum_over_pieces<GroupSummary>(groups,
                                       [&](u64 first, u64 count) {
                                         const auto some_keys = read_piece(keys, first, count);
                                         const auto some_sums = read_piece(sums, first, count);
                                         GroupSummary summary;
                                         for (u64 i = 0; i < count; ++i)
                                           summary.add(some_keys[i], some_sums[i]);
                                         return summary;
                                       })
      .result();
}

template <class T>
Result observe_groups(const GroupOutput<T>& output) {
  return observe_groups(output.keys, output.sums, download(LaunchableSpan(output.groups, 1)).front());
}

}  // namespace opsweep
