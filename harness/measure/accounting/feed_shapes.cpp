#include "harness/measure/accounting/feed_shapes.hpp"

#include <omp.h>

#include <algorithm>

namespace opsweep {
namespace {

u64 default_chunk_bytes(const Case& c, const FeedShape& shape, u64 device_budget) {
  // Large chunks hide the gaps between copies. Staged ones should stay in the CPU's cache, and those drawn
  // from a queue shared with the CPU should leave no long tail.
  const u64 best = shape.uses(Access::staged) || c.uses_cpu() ? 16 << 20 : 32 << 20;
  // Under a tight budget, most of it is left to the operator.
  return std::min(best, device_budget / (8 * shape.pieces_in_flight()));
}

}  // namespace

FeedShape feed_shape_for(const Case& c, const Relation& input, u64 device_budget) {
  FeedShape shape{.rows = input.rows(),
                  .streams = static_cast<u64>(c.optional_integer("streams").value_or(1)),
                  .staging_threads = static_cast<int>(
                      c.optional_integer("staging_threads").value_or(omp_get_max_threads()))};
  for (const Column& column : input.columns)
    shape.columns.push_back({c.placement(input.name, column.name), column.layout()});
  // `chunk_bytes` counts the columns that are moved. Where none is, it sizes the morsels of all.
  u64 row_bytes = 0;
  for (const auto& [placement, layout] : shape.columns)
    row_bytes += placement.chunked() || !shape.is_chunked() ? layout.bytes_for(1) : 0;

  const u64 multiple = shape.uses(Access::registered) || c.uses_cpu() ? kPageRows : kChunkRowMultiple;
  const u64 fitting =
      c.optional_integer("chunk_bytes").value_or(default_chunk_bytes(c, shape, device_budget)) / row_bytes;
  shape.transfer_rows = std::min(shape.rows, std::max(fitting - fitting % multiple, multiple));
  shape.chunk_rows = shape.is_chunked() ? shape.transfer_rows : shape.rows;
  return shape;
}

}  // namespace opsweep
