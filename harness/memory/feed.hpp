#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "harness/cuda/busy_time.hpp"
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
  u64 chunk_rows = 0;     ///< The most rows in one chunk that the operator sees.
  u64 transfer_rows = 0;  ///< The most rows moved in one piece; a chunk may be many pieces.
  u64 streams = 1;
  int staging_threads = 1;
  /// The whole input lands on the device, and stays there for the rest of the repetition.
  bool stays = false;

  [[nodiscard]] u64 chunks() const { return rows == 0 ? 1 : ceil_div(rows, chunk_rows); }
  /// Whether each pass of a kernel over a chunk costs a crossing of the link.
  [[nodiscard]] bool read_over_link() const;
  /// Whether the link, not GPU memory, limits the first pass.
  [[nodiscard]] bool starts_on_host() const {
    return placement.memory != MemoryKind::device && placement.access != Access::resident;
  }
  /// One piece for each stream to move, and one to be consumed.
  [[nodiscard]] u64 pieces_in_flight() const { return streams + 1; }
  /// The rows of the device buffers that copies land in.
  [[nodiscard]] u64 landing_rows() const;
  /// The rows of the pinned buffers that CPU threads fill.
  [[nodiscard]] u64 staging_rows() const;
};

struct PlacedColumn {
  const Allocation* memory;
  u64 value_bytes;
};

struct TransferTimes {
  BusyTime moving;   ///< Chunks were on their way.
  BusyTime waiting;  ///< The kernels had nothing to do until one arrived.
};

/// Brings an input to the kernels, whatever its placement.
class Feed {
 public:
  using Consume = std::function<void(const Chunk&)>;

  virtual ~Feed() = default;

  /// Calls `consume` for each chunk in row order, at least once. The chunk is there for the work that
  /// `consume` queues on `stream`. Each call crosses the link anew, unless the input stays.
  virtual void for_each_chunk(const Stream& stream, const Consume& consume) = 0;

  /// For a GPU that shares the input with the CPU: brings one range of at most `transfer_rows` rows, which
  /// starts at a multiple of kPageRows. `finish` follows the last.
  virtual void bring(const Stream& stream, u64 first_row, u64 rows, const Consume& consume) = 0;
  virtual void finish() {}

  /// Forgets an input that stayed, for the next repetition.
  virtual void reset() {}
};

/// So many rows are whole pages in a column of any width.
constexpr u64 kPageRows = 4096;

/// `staging` is the memory for `host+staged`.
std::unique_ptr<Feed> make_feed(const FeedShape& shape, std::vector<PlacedColumn> columns,
                                const MemorySpec& staging, TransferTimes& times);

}  // namespace opsweep
