// Groups rows straight into the global table, and writes that table's groups out.
#include "operators/group_by/add_rows.cuh"
#include "ptx/entry.cuh"
#include "ptx/groups.cuh"

namespace opsweep {
namespace {

/// A table for `add_rows`.
template <class T>
struct GlobalAdder {
  const GlobalGroups<T>& groups;

  template <class Rows>
  __device__ void add_known(Rows& tile) const {
    opsweep::add_known(groups, tile, tile.keys, [&](u32 i) { return static_cast<u64>(tile.payloads[i]); });
  }

  __device__ void add(T key, u64 sum) const { opsweep::add(groups, key, sum); }
};

template <class T>
__device__ void group(const GlobalGroupArguments<T>& arguments) {
  const ColumnRows<T>& source = arguments.source;
  const auto rows_before = [&](u32 partition) { return source.rows_before(partition); };
  for_each_share(source, rows_before, [&](u32 /*partition*/, RowRange rows) {
    add_rows(source, rows, GlobalAdder<T>{arguments.global}, true);
  });
}

template <class T>
__device__ void collect(const CollectArguments<T>& arguments) {
  const GroupOutput<T>& output = arguments.output;
  append_groups<kCollectedSlotsPerThread>(arguments.global, output.groups.get(), output.keys.size(),
                                          [&](u64 position, T key, u64 sum) {
                                            output.keys[position] = key;
                                            output.sums[position] = sum;
                                          });
}

}  // namespace

OPSWEEP_ENTRIES(group, __launch_bounds__(kGlobalGroupThreads), GlobalGroupArguments<T>, group)
OPSWEEP_ENTRIES(collect, __launch_bounds__(kGlobalGroupThreads), CollectArguments<T>, collect)

}  // namespace opsweep
