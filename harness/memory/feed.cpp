#include "harness/memory/feed.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "harness/memory/movers.hpp"

namespace opsweep {
namespace {

/// One column on its way to the kernels.
struct Route {
  FeedShape::Column column;
  const Allocation* source;
  std::optional<Allocation> landing;

  /// Where the kernels find `row` of the input, which is `landed_row` of a landing buffer.
  [[nodiscard]] std::byte* target(u64 row, u64 landed_row) const {
    return landing ? landing->data() + column.layout.offset_of(landed_row)
                   : source->data() + column.layout.offset_of(row);
  }
};

Chunk chunk_of(const std::vector<Route>& routes, u64 first_row, u64 first_landed_row, u64 rows) {
  Chunk chunk{.first_row = first_row, .rows = rows};
  for (const Route& route : routes) {
    chunk.columns.push_back(
        {LaunchablePtr<const std::byte>::from_raw(route.target(first_row, first_landed_row)),
         route.column.layout});
  }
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
        in_ring_(shape.landing_bytes(1) != 0 && shape.landing_rows() < shape.rows),
        routes_(std::move(routes)),
        streams_(shape.streams),
        slots_(shape.pieces_in_flight()),
        times_(times) {
    for (const Route& route : routes_) {
      const Placement& placement = route.column.placement;
      if (placement.chunked() && !movers_.contains(placement.access))
        movers_[placement.access] = make_mover(placement.access, shape, staging);
    }
  }

  void for_each_chunk(const Stream& stream, const Consume& consume) override {
    is_stopped_ = false;
    for (u64 i = 0; i < shape_.chunks() && !is_stopped_; ++i) {
      const u64 first_row = i * shape_.chunk_rows;
      const u64 rows = std::min(shape_.chunk_rows, shape_.rows - first_row);
      if (has_stayed_) {
        consume(chunk_of(routes_, first_row, first_row, rows));
      } else {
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
  }

  void reset() override { has_stayed_ = false; }

 private:
  struct Slot {
    Event arrived{Event::Use::ordering};
    Event consumed{Event::Use::ordering};
  };

  /// `land(offset)` has the stream wait for the chunk's rows, which it sends to that row of the buffers.
  template <class Land>
  void deliver(const Stream& stream, u64 first_row, u64 rows, const Consume& consume, Land land) {
    if (pieces_ == 0) {
      // No piece may start before the clock does, nor before earlier work has left the buffers.
      for (const Slot& slot : slots_) slot.consumed.record(stream);
    }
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
    const Stream& stream = streams_[pieces_ % streams_.size()];
    ++pieces_;
    if (std::ranges::any_of(movers_, [](const auto& entry) { return entry.second->holds_slots(); }))
      vacate(slot);
    stream.wait_for(slots_[slot].consumed);
    times_.moving.begin(stream);
    for (const auto& [access, mover] : movers_) {
      std::vector<Span> piece;
      for (const Route& route : routes_) {
        const auto& [placement, layout] = route.column;
        if (placement.access != access) continue;
        u64 landed_row = offset;
        for (const RowRange& range : ranges) {
          const u64 begin = layout.offset_of(range.begin);
          piece.push_back({route.source->data() + begin, route.target(range.begin, landed_row),
                           layout.offset_of(range.end) - begin});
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
  bool is_stopped_ = false;
};

}  // namespace

bool FeedShape::uses(Access access) const {
  return std::ranges::any_of(columns,
                             [&](const Column& column) { return column.placement.access == access; });
}

bool FeedShape::is_chunked() const {
  return std::ranges::any_of(columns, &Placement::chunked, &Column::placement);
}

bool FeedShape::is_read_over_link() const { return std::ranges::any_of(columns, &Column::is_read_over_link); }

bool FeedShape::starts_on_host() const {
  return !std::ranges::all_of(columns, &Placement::starts_on_gpu, &Column::placement);
}

u64 FeedShape::landing_bytes(u64 landed_rows) const {
  u64 bytes = 0;
  for (const Column& column : columns) bytes += column.lands() ? column.layout.bytes_for(landed_rows) : 0;
  return bytes;
}

u64 FeedShape::staged_piece_bytes() const {
  u64 bytes = 0;
  for (const auto& [placement, layout] : columns)
    bytes += placement.access == Access::staged ? layout.bytes_for(transfer_rows) : 0;
  return bytes;
}

std::unique_ptr<Feed> make_feed(const FeedShape& shape, const std::vector<const Allocation*>& sources,
                                const MemorySpec& staging, TransferTimes& times) {
  std::vector<Route> routes;
  for (const FeedShape::Column& column : shape.columns) {
    Route& route = routes.emplace_back(Route{column, sources.at(routes.size())});
    if (column.lands())
      route.landing.emplace(MemoryKind::device, column.layout.bytes_for(shape.landing_rows()));
  }
  if (!shape.is_chunked()) return std::make_unique<InPlaceFeed>(shape.rows, std::move(routes));
  return std::make_unique<PipelinedFeed>(shape, std::move(routes), staging, times);
}

}  // namespace opsweep
