#include "harness/memory/feed.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <utility>

#include "harness/memory/movers.hpp"

namespace opsweep {
namespace {

/// One column on its way to the kernels.
class Route {
 public:
  Route(const FeedShape& shape, const FeedShape::Column& column, const Allocation& source)
      : column_(column), source_(source.data()), rows_(shape.rows) {
    if (!column.lands()) return;
    landing_.emplace(MemoryKind::device, shape.landing_bytes(column));
    if (shape.landing_rows() == shape.rows) return;
    slot_rows_ = shape.transfer_rows;
    slot_bytes_ = column.layout.bytes_for(slot_rows_);
  }

  [[nodiscard]] const Placement& placement() const { return column_.placement; }
  [[nodiscard]] bool is_in_ring() const { return slot_rows_ != 0; }

  /// Where the kernels find `row` of the input, which is `landed_row` of a landing buffer.
  [[nodiscard]] ColumnView view(u64 row, u64 landed_row) const {
    const auto [entries, values] = target(row, landed_row);
    const Packing* packing = column_.layout.packing;
    return {LaunchablePtr<const std::byte>::from_raw(values), column_.layout,
            packing != nullptr ? packing->view(row, entries, values) : PackedView{}};
  }

  /// Adds what has to move for those rows.
  void add_spans(RowRange rows, u64 landed_row, std::vector<Span>& piece) const {
    const Place begin = in_whole(source_, rows.begin);
    const Place end = in_whole(source_, rows.end);
    const Place to = target(rows.begin, landed_row);
    for (const auto part : {&Place::entries, &Place::values}) {
      if (end.*part != begin.*part)
        piece.push_back({begin.*part, to.*part, static_cast<u64>(end.*part - begin.*part)});
    }
  }

 private:
  /// Where rows start. Only a packed column has entries of a directory.
  struct Place {
    std::byte* entries;
    std::byte* values;
  };

  [[nodiscard]] Place in_whole(std::byte* whole, u64 row) const {
    const Packing* packing = column_.layout.packing;
    if (packing == nullptr) return {nullptr, whole + column_.layout.bytes_for(row)};
    return {whole + Packing::entry_bytes_before(row),
            whole + Packing::directory_bytes(rows_) + packing->offset_bytes_before(row)};
  }

  [[nodiscard]] Place target(u64 row, u64 landed_row) const {
    if (!landing_) return in_whole(source_, row);
    if (column_.layout.packing == nullptr || !is_in_ring()) return in_whole(landing_->data(), landed_row);
    std::byte* slot = landing_->data() + landed_row / slot_rows_ * slot_bytes_;
    return {slot, slot + Packing::directory_bytes(slot_rows_)};
  }

  FeedShape::Column column_;
  std::byte* source_;
  u64 rows_;
  std::optional<Allocation> landing_;
  u64 slot_rows_ = 0;
  u64 slot_bytes_ = 0;
};

Chunk chunk_of(const std::vector<Route>& routes, u64 first_row, u64 first_landed_row, u64 rows) {
  Chunk chunk{.first_row = first_row, .rows = rows};
  for (const Route& route : routes) chunk.columns.push_back(route.view(first_row, first_landed_row));
  return chunk;
}

class InPlaceFeed final : public Feed {
 public:
  InPlaceFeed(u64 rows, std::vector<Route> routes) : rows_(rows), routes_(std::move(routes)) {}

  void for_each_chunk(const Stream& stream, const Consume& consume) override {
    bring(stream, 0, rows_, consume);
  }

  void bring(const Stream& /*stream*/, u64 first_row, u64 rows, const Consume& consume) override {
    consume(chunk_of(routes_, first_row, first_row, rows));
  }

 private:
  u64 rows_;
  std::vector<Route> routes_;
};

/// Moves pieces on its own streams while the kernels work on earlier ones. They land in a ring of device
/// buffers or, if the whole input has room there or migrates, each in its own place. Columns that are read in
/// place just keep step.
class PipelinedFeed final : public Feed {
 public:
  PipelinedFeed(const FeedShape& shape, std::vector<Route> routes, const MemorySpec& staging,
                TransferTimes& times)
      : shape_(shape),
        in_ring_(std::ranges::any_of(routes, &Route::is_in_ring)),
        routes_(std::move(routes)),
        streams_(shape.streams),
        slots_(shape.pieces_in_flight()),
        times_(times) {
    for (const Route& route : routes_) {
      const Placement& placement = route.placement();
      if (placement.chunked() && !movers_.contains(placement.access))
        movers_[placement.access] = make_mover(placement.access, shape, staging);
    }
  }

  void for_each_chunk(const Stream& stream, const Consume& consume) override {
    is_stopped_ = false;
    follows_last_arrival_ = !has_moved_ && times_.last_arrival != nullptr;
    for (u64 i = 0; i < shape_.chunks() && !is_stopped_; ++i) {
      const u64 first_row = i * shape_.chunk_rows;
      const u64 rows = std::min(shape_.chunk_rows, shape_.rows - first_row);
      if (has_stayed_) {
        consume(chunk_of(routes_, first_row, first_row, rows));
      } else {
        if (i + slots_.size() >= shape_.chunks()) keep_order();
        bring(stream, first_row, rows, consume);
      }
    }
    finish();
    has_stayed_ |= shape_.stays && !is_stopped_;
  }

  void stop() override { is_stopped_ = true; }

  void bring(const Stream& stream, u64 first_row, u64 rows, const Consume& consume) override {
    deliver(stream, first_row, rows, consume, [&](u64 offset) {
      for (u64 done = 0; done < rows; done += shape_.transfer_rows) {
        const RowRange piece{first_row + done, first_row + std::min(rows, done + shape_.transfer_rows)};
        stream.wait_for(move({&piece, 1}, offset + done));
      }
    });
  }

  void gather(const Stream& stream, std::span<const RowRange> ranges, const Consume& consume) override {
    u64 rows = 0;
    for (const RowRange& range : ranges) rows += range.size();
    deliver(stream, 0, rows, consume, [&](u64 offset) { stream.wait_for(move(ranges, offset)); });
  }

  void finish() override {
    if (movers_.contains(Access::registered)) {
      for (u64 slot = 0; slot < slots_.size(); ++slot) vacate(slot);
    }
    pieces_ = 0;
    is_in_order_ = false;
  }

  void reset() override { has_stayed_ = has_moved_ = false; }

 private:
  struct Slot {
    Event arrived{Event::Use::ordering};
    Event consumed{Event::Use::ordering};
  };

  /// Copies on several streams arrive in any order. If an input's last chunks did, the kernels would have all
  /// of them still to do when the link falls idle. So they follow the others, on one stream.
  void keep_order() {
    if (is_in_order_ || shape_.uses(Access::prefetch) || shape_.chunk_rows > shape_.transfer_rows) return;
    is_in_order_ = true;
    for (const Slot& slot : slots_ | std::views::take(pieces_)) streams_.front().wait_for(slot.arrived);
  }

  /// No piece may start before the clock does, nor before earlier work has left the buffers. An input's first
  /// crossing has no such work, so it keeps the link busy while the kernels finish with the input before it.
  void open_slots(const Stream& stream) {
    const bool is_early = std::exchange(follows_last_arrival_, false);
    if (is_early) streams_.front().wait_for(*times_.last_arrival);
    for (const Slot& slot : slots_) slot.consumed.record(is_early ? streams_.front() : stream);
    has_moved_ = true;
  }

  /// `land(offset)` has the stream wait for the chunk's rows, which it sends to that row of the buffers.
  template <class Land>
  void deliver(const Stream& stream, u64 first_row, u64 rows, const Consume& consume, Land land) {
    if (pieces_ == 0) open_slots(stream);
    const u64 offset = in_ring_ ? pieces_ % slots_.size() * shape_.transfer_rows : first_row;
    times_.waiting.begin(stream);
    land(offset);
    times_.waiting.end(stream);
    consume(chunk_of(routes_, first_row, offset, rows));
    if (in_ring_) slots_[(pieces_ - 1) % slots_.size()].consumed.record(stream);
  }

  /// Gives the event of the piece's arrival.
  const Event& move(std::span<const RowRange> ranges, u64 offset) {
    const u64 slot = pieces_ % slots_.size();
    const Stream& stream = streams_[is_in_order_ ? 0 : pieces_ % streams_.size()];
    ++pieces_;
    if (std::ranges::any_of(movers_, [](const auto& entry) { return entry.second->holds_slots(); }))
      vacate(slot);
    stream.wait_for(slots_[slot].consumed);
    times_.moving.begin(stream);
    for (const auto& [access, mover] : movers_) {
      std::vector<Span> piece;
      for (const Route& route : routes_) {
        if (route.placement().access != access) continue;
        u64 landed_row = offset;
        for (const RowRange& range : ranges) {
          route.add_spans(range, landed_row, piece);
          landed_row += range.size();
        }
      }
      mover->prepare(slot, piece);
      if (ranges.size() > 1) {
        copy_batch(stream, piece);
      } else {
        for (const Span& span : piece) mover->queue(stream, span);
      }
    }
    times_.moving.end(stream);
    slots_[slot].arrived.record(stream);
    times_.last_arrival = &slots_[slot].arrived;
    return slots_[slot].arrived;
  }

  void vacate(u64 slot) {
    slots_[slot].arrived.synchronize();
    for (const auto& [access, mover] : movers_) mover->release(slot);
  }

  FeedShape shape_;
  bool in_ring_;
  std::vector<Route> routes_;
  std::map<Access, std::unique_ptr<Mover>> movers_;
  std::vector<Stream> streams_;
  std::vector<Slot> slots_;
  TransferTimes& times_;
  u64 pieces_ = 0;
  bool has_stayed_ = false;
  bool has_moved_ = false;  ///< In this repetition.
  bool follows_last_arrival_ = false;
  bool is_in_order_ = false;
  bool is_stopped_ = false;
};

}  // namespace

Chunk Chunk::slice(u64 first, u64 count) const {
  Chunk part{first_row + first, count, columns};
  for (ColumnView& column : part.columns) {
    if (column.layout.packing != nullptr) {
      column.packed.blocks += first / kPackedBlockRows;
    } else {
      column.data = column.data.offset(static_cast<i64>(column.layout.bytes_for(first)));
    }
  }
  return part;
}

bool FeedShape::uses(Access access) const {
  return std::ranges::any_of(columns,
                             [&](const Column& column) { return column.placement.access == access; });
}

bool FeedShape::is_packed() const {
  return std::ranges::any_of(columns, [](const Column& column) { return column.layout.packing != nullptr; });
}

bool FeedShape::is_decoded() const { return std::ranges::any_of(columns, &Column::is_decoded); }

bool FeedShape::is_moved() const {
  return std::ranges::any_of(columns, &Placement::chunked, &Column::placement);
}

bool FeedShape::is_read_over_link() const { return std::ranges::any_of(columns, &Column::is_read_over_link); }

bool FeedShape::starts_on_host() const {
  return !std::ranges::all_of(columns, &Placement::starts_on_gpu, &Column::placement);
}

u64 FeedShape::landing_bytes(const Column& column) const {
  if (!column.lands()) return 0;
  return landing_rows() == rows ? column.layout.bytes_for(rows)
                                : pieces_in_flight() * column.layout.bytes_for(transfer_rows);
}

u64 FeedShape::device_bytes() const {
  u64 bytes = 0;
  for (const Column& column : columns)
    bytes += landing_bytes(column) + (column.is_decoded ? decoded_rows() * column.layout.value_bytes : 0);
  return bytes;
}

u64 FeedShape::device_bytes_to_stay() const {
  FeedShape kept = *this;
  kept.stays = true;
  return kept.device_bytes();
}

u64 FeedShape::staged_piece_bytes() const {
  u64 bytes = 0;
  for (const Column& column : columns)
    bytes += column.placement.access == Access::staged ? column.layout.bytes_for(transfer_rows) : 0;
  return bytes;
}

std::unique_ptr<Feed> make_feed(const FeedShape& shape, const std::vector<const Allocation*>& sources,
                                const MemorySpec& staging, TransferTimes& times) {
  std::vector<Route> routes;
  routes.reserve(sources.size());
  for (const FeedShape::Column& column : shape.columns)
    routes.emplace_back(shape, column, *sources.at(routes.size()));
  if (!shape.is_moved()) return std::make_unique<InPlaceFeed>(shape.rows, std::move(routes));
  return std::make_unique<PipelinedFeed>(shape, std::move(routes), staging, times);
}

}  // namespace opsweep
