#include "operators/common/partitioner/partitioner.hpp"

#include <algorithm>

namespace opsweep {
namespace {

template <class T, class P>
constexpr const char* kScatterModule = std::is_same_v<T, P> ? "partition_scatter" : "partition_unlike";

}  // namespace

template <class T, class P>
LaunchableSpan<Pair<T, P>> Partitioner<T, P>::allocate_intermediate(Workspace& workspace,
                                                                    const PartitionPlan& plan, u64 max_rows,
                                                                    PartitionLayout layout) {
  if (plan.passes.size() == 1) return {};
  return workspace.allocate<Row>("scratch", intermediate_room(max_rows, layout));
}

template <class T, class P>
LaunchableSpan<Pair<T, P>> Partitioner<T, P>::allocate_output(Workspace& workspace, const std::string& role,
                                                              u64 max_rows, PartitionLayout layout) {
  return workspace.allocate<Row>(role, output_room(max_rows, layout));
}

template <class T, class P>
Partitioner<T, P>::Partitioner(Workspace& workspace, const PartitionPlan& plan, Radix<T> radix,
                               PartitionLayout layout, LaunchableSpan<Row> intermediate,
                               LaunchableSpan<Row> output)
    : PartitionPasses<T>(workspace, plan, radix, layout,
                         plan.method == ScatterMethod::write_combining ? kRowsPerSector<Row> : 1,
                         intermediate.size(), output.size()),
      intermediate_(intermediate.data()),
      output_(output.data()),
      first_scatter_(workspace.kernel<ScatterArguments<ColumnRows<T, P>>>(
          kScatterModule<T, P>, entry_for<T, P>(name_of(plan.method) + "_columns"))),
      second_scatter_(workspace.kernel<ScatterArguments<PartitionedRows<T, P>>>(
          kScatterModule<T, P>, entry_for<T, P>(name_of(plan.method) + "_partitions"))) {}

template <class T, class P>
void Partitioner<T, P>::scatter(const Stream& stream, const ColumnRows<T, P>& input) const {
  const std::vector<Pass>& passes = this->passes();
  scatter(stream, passes.front(), first_scatter_, input, input.rows);
  if (passes.size() == 2)
    scatter(stream, passes.back(), second_scatter_, output_of(passes.front()), input.rows);
}

template <class T, class P>
template <class Source>
void Partitioner<T, P>::scatter(const Stream& stream, const Pass& pass,
                                const Kernel<ScatterArguments<Source>>& kernel, const Source& source,
                                u64 rows) const {
  LaunchShape shape = pass.plan.shape;
  shape.grid = std::clamp<u64>(ceil_div<u64>(rows, shape.block * kScatterRowsPerThread<Row>), 1, shape.grid);
  // With more digits than threads, a tile takes long enough to order that memory would idle meanwhile.
  const bool prefetch = pass.fanout() >= shape.block;
  this->run_pass(stream, pass, rows, [&](const Cursors& cursors, LaunchablePtr<const u32> only_if) {
    kernel.launch(stream, shape,
                  {source, pass.radix, pass.fanout(), prefetch, cursors, rows_of(pass), only_if});
  });
}

#define OPSWEEP_INSTANTIATE(T, P) template class Partitioner<T, P>;
OPSWEEP_FOR_EACH_ROW_TYPE(OPSWEEP_INSTANTIATE)
#undef OPSWEEP_INSTANTIATE

}  // namespace opsweep
