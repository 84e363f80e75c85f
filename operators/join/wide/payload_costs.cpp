#include "operators/join/wide/payload_costs.hpp"

#include "operators/join/costs.hpp"
#include "operators/join/wide/input_rows.hpp"

namespace opsweep {

double reading_ns(const MachineCosts& machine, const FeedShape::Column& column, u64 rows) {
  return static_cast<double>(rows * column.layout.value_bytes) *
         (column.is_read_over_link() ? machine.link_per_byte : machine.stream_per_byte);
}

PayloadCosts::PayloadCosts(const JoinJob& job, const std::string& role, u32 passes)
    : kind_(job.kind()),
      is_build_(role == "build"),
      writes_rows_(job.writes_rows()),
      folds_(job.folds()),
      rows_(job.input(role).rows()) {
  using namespace join_costs;
  const MachineCosts machine(job.workspace);
  const RowFormat format = whole_row_format(job, role);
  if (format.payloads == 0) return;
  const u32 row_bytes = format.payloads * format.payload_bytes;
  // A random access that hits the L1 still takes its turn there.
  const double l1_misses = std::max(misses(machine.l1_bytes, rows_ * row_bytes), 0.25);
  const double access_ns =
      l1_misses * machine.l2_access + misses(machine.l2_bytes, rows_ * row_bytes) * machine.l2_miss;
  // One table keeps the order of the probe rows, and so that of their partners if both sides ascend.
  const bool is_in_order =
      passes == 0 && (!is_build_ || (job.build_keys().is_sorted && job.probe_keys().is_sorted));
  for (const FeedShape::Column& column : std::span(job.workspace.input(role).columns).subspan(1)) {
    move_.fixed_ns += reading_ns(machine, column, rows_);
    gather_.fetch_ns += is_in_order                  ? reading_ns(machine, column, 1)
                        : column.is_read_over_link() ? machine.link_access
                                                     : access_ns;
  }

  const bool is_handle = fits_in_handle(format.payloads, format.payload_bytes, format.key_bytes);
  if (passes != 0) {
    // Each pass writes the rows, and the next step reads them.
    const double more_bytes =
        static_cast<double>(format.bytes()) - RowFormat::of_handles(format.key_bytes).bytes();
    move_.fixed_ns += 2.3 * passes * more_bytes * rows_ * machine.stream_per_byte;
    // Only the partners of unique keys are read from shared memory.
    move_.fetch_ns = is_build_ && !is_handle && job.lists_repeats() ? machine.l2_access : 0;
  } else if (!is_handle) {
    move_.fixed_ns +=
        MachineCosts::kTableLaunches + static_cast<double>(rows_) * row_bytes * machine.stream_per_byte;
    move_.fetch_ns = is_in_order ? row_bytes * machine.stream_per_byte
                                 : ceil_div<u64>(row_bytes, kSectorBytes) * access_ns;
    // The packed rows lie with the table.
    if (is_build_ && job.workspace.is_on_host("table")) move_.fetch_ns = machine.link_access;
  }
}

u64 PayloadCosts::fetches(u64 pairs) const {
  const u64 matched = std::min(pairs, rows_);
  const bool writes_lone = writes_rows_ && (is_build_ ? kind_ == JoinKind::full : is_outer(kind_));
  if (is_build_) return folds_ ? rows_ : pairs + (writes_lone ? rows_ - matched : 0);
  return kind_ == JoinKind::anti ? rows_ - matched : writes_lone ? rows_ : matched;
}

double PayloadCosts::ns(Materialise materialise, u64 pairs) const {
  const auto total = [&](const Cost& cost) { return cost.fixed_ns + cost.fetch_ns * fetches(pairs); };
  if (materialise == Materialise::automatic) return std::min(total(move_), total(gather_));
  return total(materialise == Materialise::move ? move_ : gather_);
}

Materialise PayloadCosts::cheaper(u64 pairs) const {
  return ns(Materialise::move, pairs) <= ns(Materialise::gather, pairs) ? Materialise::move
                                                                        : Materialise::gather;
}

}  // namespace opsweep
