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

FeedShape feed_shape_for(const Case& c, const Relation& input, u64 device_budget, bool reads_packed) {
  FeedShape shape{.rows = input.rows(),
                  .streams = static_cast<u64>(c.optional_integer("streams").value_or(1)),
                  .staging_threads = static_cast<int>(
                      c.optional_integer("staging_threads").value_or(omp_get_max_threads()))};
  shape.is_read_by_cpu = c.runs_on_cpu();
  for (const Column& column : input.columns) {
    const bool is_decoded = column.packing != nullptr && !c.runs_on_cpu() && !reads_packed;
    shape.columns.push_back({c.placement(input.name, column.name), column.layout(), is_decoded});
  }
  // `chunk_bytes` counts the columns that are moved or decoded. Where none is, it sizes the morsels of all.
  u64 row_bits = 0;
  for (const auto& [placement, layout, is_decoded] : shape.columns) {
    if (!placement.chunked() && !is_decoded && (shape.is_moved() || shape.is_decoded())) continue;
    row_bits += layout.packing != nullptr && !is_decoded ? std::max(layout.packing->max_bits(), 1U)
                                                         : 8 * layout.value_bytes;
  }

  const u64 multiple =
      shape.uses(Access::registered) || c.uses_cpu() || shape.is_packed() ? kPageRows : kChunkRowMultiple;
  const auto given_bytes = c.optional_integer("chunk_bytes");
  const u64 fitting = 8 * given_bytes.value_or(default_chunk_bytes(c, shape, device_budget)) / row_bits;
  shape.transfer_rows = std::min(shape.rows, std::max(fitting - fitting % multiple, multiple));
  shape.chunk_rows = shape.is_moved() ? shape.transfer_rows : shape.rows;
  if (shape.is_decoded() && !shape.is_moved() && shape.rows != 0) {
    // With no transfer to overlap, an operator does best on as many rows at once as the budget can spare.
    const u64 pieces = given_bytes ? 1 : std::max<u64>(device_budget / row_bits / shape.transfer_rows, 1);
    shape.chunk_rows = std::min(shape.rows, pieces * shape.transfer_rows);
    shape.stays = shape.chunk_rows == shape.rows;
  }
  return shape;
}

}  // namespace opsweep
