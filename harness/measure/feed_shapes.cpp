#include "harness/measure/feed_shapes.hpp"

#include <omp.h>

#include <algorithm>

namespace opsweep {
namespace {

u64 default_chunk_bytes(const Case& c, const FeedShape& shape, u64 device_budget) {
  // Large chunks hide the gaps between copies. Staged ones should stay in the CPU's cache, and those drawn
  // from a queue shared with the CPU should leave no long tail.
  const u64 best = shape.placement.access == Access::staged || c.uses_cpu() ? 16 << 20 : 32 << 20;
  // Under a tight budget, most of it is left to the operator.
  return std::min(best, device_budget / (8 * shape.pieces_in_flight()));
}

}  // namespace

FeedShape feed_shape_for(const Case& c, const Input& input, u64 device_budget) {
  FeedShape shape{.placement = c.placement(input.role),
                  .rows = input.table.front().rows(),
                  .streams = static_cast<u64>(c.optional_integer("streams").value_or(1)),
                  .staging_threads = static_cast<int>(
                      c.optional_integer("staging_threads").value_or(omp_get_max_threads()))};
  for (const Column& column : input.table) shape.row_bytes += column.value_bytes();

  const u64 multiple =
      shape.placement.access == Access::registered || c.uses_cpu() ? kPageRows : kChunkRowMultiple;
  const u64 fitting =
      c.optional_integer("chunk_bytes").value_or(default_chunk_bytes(c, shape, device_budget)) /
      shape.row_bytes;
  shape.transfer_rows = std::min(shape.rows, std::max(fitting - fitting % multiple, multiple));
  shape.chunk_rows = shape.placement.chunked() ? shape.transfer_rows : shape.rows;
  return shape;
}

}  // namespace opsweep
