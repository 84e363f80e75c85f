#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "harness/cuda/stream.hpp"
#include "harness/experiment/placement.hpp"
#include "harness/memory/allocation.hpp"
#include "harness/memory/launchable.hpp"

namespace opsweep {

/// Every chunk but the last holds a multiple of this many rows, so a chunk starts a new word of a bitmap.
constexpr u64 kChunkRowMultiple = 64;

/// Consecutive rows of an input that the GPU can reach. Each column is aligned to 64 bytes.
struct Chunk {
  u64 first_row = 0;
  u64 rows = 0;
  std::vector<LaunchablePtr<const std::byte>> columns;

  template <class T>
  [[nodiscard]] LaunchableSpan<const T> column(std::size_t index) const {
    return {columns.at(index).cast<const T>(), rows};
  }
};

/// How an input will arrive, known before anything is allocated.
struct FeedShape {
  Placement placement;
  u64 rows = 0;
  u64 row_bytes = 0;
  u64 chunk_rows = 0;  ///< The most rows in one chunk.

  [[nodiscard]] u64 chunks() const { return rows == 0 ? 1 : ceil_div(rows, chunk_rows); }
  /// Whether each pass of a kernel over a chunk costs a crossing of the link.
  [[nodiscard]] bool read_over_link() const {
    return !placement.chunked() && placement.memory == MemoryKind::pinned;
  }
  /// Whether the link, not GPU memory, limits the first pass.
  [[nodiscard]] bool starts_on_host() const { return placement.memory != MemoryKind::device; }
  /// The device buffers that chunks land in.
  [[nodiscard]] u64 landing_slots() const;
  [[nodiscard]] u64 landing_bytes() const { return landing_slots() * chunk_rows * row_bytes; }
};

struct PlacedColumn {
  const Allocation* memory;
  int value_bytes;
};

/// Brings an input to the kernels, whatever its placement.
class Feed {
 public:
  virtual ~Feed() = default;

  /// Calls `consume` for each chunk in row order, at least once. The chunk is there for the work that
  /// `consume` queues on `stream`. Each call crosses the link anew.
  virtual void for_each_chunk(const Stream& stream, const std::function<void(const Chunk&)>& consume) = 0;
};

std::unique_ptr<Feed> make_feed(const FeedShape& shape, std::vector<PlacedColumn> columns);

}  // namespace opsweep
