#include "harness/memory/feed.hpp"

#include <algorithm>

#include "harness/cuda/error.hpp"

namespace opsweep {
namespace {

// One chunk being copied, one being consumed, and one to absorb jitter.
constexpr u64 kMostLandingSlots = 3;

LaunchablePtr<const std::byte> launchable(const Allocation& memory) {
  return LaunchablePtr<const std::byte>::from_raw(memory.data());
}

class InPlaceFeed final : public Feed {
 public:
  InPlaceFeed(u64 rows, const std::vector<PlacedColumn>& columns) : whole_{.rows = rows} {
    for (const PlacedColumn& column : columns) whole_.columns.push_back(launchable(*column.memory));
  }

  void for_each_chunk(const Stream& /*stream*/, const std::function<void(const Chunk&)>& consume) override {
    consume(whole_);
  }

 private:
  Chunk whole_;
};

class CopyFeed final : public Feed {
 public:
  CopyFeed(const FeedShape& shape, std::vector<PlacedColumn> columns)
      : shape_(shape), columns_(std::move(columns)), slots_(shape.landing_slots()) {
    for (Slot& slot : slots_) {
      for (const PlacedColumn& column : columns_) {
        slot.columns.emplace_back(MemoryKind::device, shape.chunk_rows * column.value_bytes);
      }
    }
  }

  void for_each_chunk(const Stream& stream, const std::function<void(const Chunk&)>& consume) override {
    // No copy may start before the clock does, nor before earlier work has left the slots.
    for (const Slot& slot : slots_) slot.consumed.record(stream);
    u64 first_row = 0;
    u64 index = 0;
    do {
      const Slot& slot = slots_[index++ % slots_.size()];
      const Chunk chunk = copy_into(slot, first_row);
      stream.wait_for(slot.filled);
      consume(chunk);
      slot.consumed.record(stream);
      first_row += chunk.rows;
    } while (first_row < shape_.rows);
  }

 private:
  struct Slot {
    std::vector<Allocation> columns;
    Event filled{Event::Use::ordering};
    Event consumed{Event::Use::ordering};
  };

  Chunk copy_into(const Slot& slot, u64 first_row) {
    Chunk chunk{.first_row = first_row, .rows = std::min(shape_.chunk_rows, shape_.rows - first_row)};
    copies_.wait_for(slot.consumed);
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const auto [source, value_bytes] = columns_[i];
      chunk.columns.push_back(launchable(slot.columns[i]));
      if (chunk.rows == 0) continue;
      check(cudaMemcpyAsync(slot.columns[i].data(), source->data() + first_row * value_bytes,
                            chunk.rows * value_bytes, cudaMemcpyHostToDevice, copies_.get()),
            "copy a chunk to the GPU");
    }
    slot.filled.record(copies_);
    return chunk;
  }

  FeedShape shape_;
  std::vector<PlacedColumn> columns_;
  std::vector<Slot> slots_;
  Stream copies_;
};

}  // namespace

u64 FeedShape::landing_slots() const {
  return placement.chunked() ? std::min(kMostLandingSlots, chunks()) : 0;
}

std::unique_ptr<Feed> make_feed(const FeedShape& shape, std::vector<PlacedColumn> columns) {
  if (shape.placement.chunked()) return std::make_unique<CopyFeed>(shape, std::move(columns));
  return std::make_unique<InPlaceFeed>(shape.rows, columns);
}

}  // namespace opsweep
