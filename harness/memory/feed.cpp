#include "harness/memory/feed.hpp"

#include <algorithm>

#include "harness/memory/movers.hpp"

namespace opsweep {
namespace {

/// The rows from `first_row` on, which lie `offset` rows into `columns`.
Chunk chunk_in(const std::vector<PlacedColumn>& columns, u64 offset, u64 first_row, u64 rows) {
  Chunk chunk{.first_row = first_row, .rows = rows};
  for (const auto& [memory, value_bytes] : columns) {
    chunk.columns.push_back(LaunchablePtr<const std::byte>::from_raw(memory->data() + offset * value_bytes));
  }
  return chunk;
}

class InPlaceFeed final : public Feed {
 public:
  InPlaceFeed(u64 rows, std::vector<PlacedColumn> columns) : rows_(rows), columns_(std::move(columns)) {}

  void for_each_chunk(const Stream& stream, const Consume& consume) override {
    bring(stream, 0, rows_, consume);
  }
  void bring(const Stream& /*stream*/, u64 first_row, u64 rows, const Consume& consume) override {
    consume(chunk_in(columns_, first_row, first_row, rows));
  }

 private:
  u64 rows_;
  std::vector<PlacedColumn> columns_;
};

/// Moves pieces on its own streams while the kernels work on earlier ones. They land in a ring of device
/// buffers or, if the whole input has room there or migrates, each in its own place.
class PipelinedFeed final : public Feed {
 public:
  PipelinedFeed(const FeedShape& shape, std::vector<PlacedColumn> columns, const MemorySpec& staging,
                TransferTimes& times)
      : shape_(shape),
        in_ring_(shape.landing_rows() != 0 && shape.landing_rows() < shape.rows),
        sources_(std::move(columns)),
        targets_(sources_),
        mover_(make_mover(shape, staging)),
        streams_(shape.streams),
        slots_(shape.pieces_in_flight()),
        times_(times) {
    if (shape.landing_rows() == 0) return;
    for (PlacedColumn& target : targets_) {
      target.memory = &landing_.emplace_back(MemoryKind::device, shape.landing_rows() * target.value_bytes);
    }
  }

  void for_each_chunk(const Stream& stream, const Consume& consume) override {
    for (u64 i = 0; i < shape_.chunks(); ++i) {
      const u64 first_row = i * shape_.chunk_rows;
      const u64 rows = std::min(shape_.chunk_rows, shape_.rows - first_row);
      if (has_stayed_) {
        consume(chunk_in(targets_, first_row, first_row, rows));
      } else {
        bring(stream, first_row, rows, consume);
      }
    }
    finish();
    has_stayed_ = shape_.stays;
  }

  void bring(const Stream& stream, u64 first_row, u64 rows, const Consume& consume) override {
    if (pieces_ == 0) {
      // No piece may start before the clock does, nor before earlier work has left the buffers.
      for (const Slot& slot : slots_) slot.consumed.record(stream);
    }
    const u64 offset = in_ring_ ? pieces_ % slots_.size() * shape_.transfer_rows : first_row;
    times_.waiting.begin(stream);
    for (u64 done = 0; done < rows; done += shape_.transfer_rows) {
      stream.wait_for(move(first_row + done, offset + done, std::min(shape_.transfer_rows, rows - done)));
    }
    times_.waiting.end(stream);
    consume(chunk_in(targets_, offset, first_row, rows));
    if (in_ring_) slots_[(pieces_ - 1) % slots_.size()].consumed.record(stream);
  }

  void finish() override {
    if (shape_.placement.access == Access::registered) {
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

  /// Gives the event of the piece's arrival.
  const Event& move(u64 first_row, u64 offset, u64 rows) {
    const u64 slot = pieces_ % slots_.size();
    const Stream& stream = streams_[pieces_ % streams_.size()];
    ++pieces_;
    std::vector<Span> piece;
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      const u64 width = sources_[i].value_bytes;
      piece.push_back({sources_[i].memory->data() + first_row * width,
                       targets_[i].memory->data() + offset * width, rows * width});
    }
    if (mover_->holds_slots()) vacate(slot);
    stream.wait_for(slots_[slot].consumed);
    times_.moving.begin(stream);
    mover_->prepare(slot, piece);
    for (const Span& span : piece) mover_->queue(stream, span);
    times_.moving.end(stream);
    slots_[slot].arrived.record(stream);
    return slots_[slot].arrived;
  }

  void vacate(u64 slot) {
    slots_[slot].arrived.synchronize();
    mover_->release(slot);
  }

  FeedShape shape_;
  bool in_ring_;
  std::vector<PlacedColumn> sources_;
  std::vector<PlacedColumn> targets_;
  std::deque<Allocation> landing_;
  std::unique_ptr<Mover> mover_;
  std::vector<Stream> streams_;
  std::vector<Slot> slots_;
  TransferTimes& times_;
  u64 pieces_ = 0;
  bool has_stayed_ = false;
};

}  // namespace

bool FeedShape::read_over_link() const {
  const bool migrates = placement.memory == MemoryKind::unified && placement.access != Access::mapped;
  return starts_on_host() && !placement.chunked() && !migrates;
}

u64 FeedShape::landing_rows() const {
  if (!placement.chunked() || placement.memory == MemoryKind::unified) return 0;
  return stays ? rows : std::min(rows, pieces_in_flight() * transfer_rows);
}

u64 FeedShape::staging_rows() const {
  return placement.access == Access::staged ? pieces_in_flight() * transfer_rows : 0;
}

std::unique_ptr<Feed> make_feed(const FeedShape& shape, std::vector<PlacedColumn> columns,
                                const MemorySpec& staging, TransferTimes& times) {
  if (!shape.placement.chunked()) return std::make_unique<InPlaceFeed>(shape.rows, std::move(columns));
  return std::make_unique<PipelinedFeed>(shape, std::move(columns), staging, times);
}

}  // namespace opsweep
