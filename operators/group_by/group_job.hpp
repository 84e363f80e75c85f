#pragma once

#include <memory>

#include "harness/cuda/error.hpp"
#include "harness/measure/output_walk.hpp"
#include "harness/measure/workspace.hpp"
#include "operators/group_by/group_output.hpp"

namespace opsweep {

/// What a variant is set up from.
struct GroupJob {
  const Case& settings;
  Workspace& workspace;
  u64 output_rows;  ///< For allocating the output only.

  [[nodiscard]] u64 rows() const { return workspace.input("input").rows; }
  template <class T>
  [[nodiscard]] GroupOutput<T> allocate_output(LaunchablePtr<u64> groups) const {
    return {workspace.allocate<T>("output", output_rows), workspace.allocate<u64>("output", output_rows),
            groups};
  }
};

template <class T>
std::unique_ptr<Workload> make_hash_group_by(const GroupJob& job);
template <class T>
std::unique_ptr<Workload> make_cub_group_by(const GroupJob& job);
template <class T>
std::unique_ptr<Workload> make_cpu_group_by(const GroupJob& job);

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
