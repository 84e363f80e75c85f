#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

#include "harness/core/placement.hpp"
#include "harness/cuda/busy_time.hpp"
#include "harness/cuda/stream.hpp"
#include "harness/memory/allocation.hpp"
#include "harness/relation/column_type.hpp"
#include "ptx/launchable.hpp"
#include "ptx/tile.hpp"

namespace opsweep {

/// Every chunk but the last holds a multiple of this many rows, so a chunk starts a new word of a bitmap.
constexpr u64 kChunkRowMultiple = 64;

/// A column that the GPU can reach: plain values, aligned to 64 bytes, or packed ones.
struct ColumnView {
  LaunchablePtr<const std::byte> data;
  ColumnLayout layout;
  PackedView packed{};
};

/// Consecutive rows of an input. Each column is where its own placement has brought it.
struct Chunk {
  u64 first_row = 0;
  u64 rows = 0;
  std::vector<ColumnView> columns;

  template <class T>
  [[nodiscard]] LaunchableSpan<const T> column(std::size_t index) const {
    const ColumnView& view = columns.at(index);
    if (view.layout.value_bytes != sizeof(T) || view.layout.packing != nullptr)
      throw std::logic_error("a column is read as another type than its own");
    return {view.data.cast<const T>(), rows};
  }

  /// `first` must start a block of any packed column.
  [[nodiscard]] Chunk slice(u64 first, u64 count) const;
};

/// How an input will arrive, known before anything is allocated.
struct FeedShape {
  struct Column {
    Placement placement;
    ColumnLayout layout;
    /// Whether it is packed, and is unpacked into GPU memory for a variant that takes plain values.
    bool is_decoded = false;

    /// Whether it is copied to a buffer in GPU memory. Unified pages move without one.
    [[nodiscard]] bool lands() const {
      return placement.chunked() && placement.memory != MemoryKind::unified;
    }
    /// Whether each pass of a kernel over a chunk costs a crossing of the link.
    [[nodiscard]] bool is_read_over_link() const {
      const bool migrates = placement.memory == MemoryKind::unified && placement.access != Access::mapped;
      return !placement.starts_on_gpu() && !placement.chunked() && !migrates && !is_decoded;
    }
  };

  std::vector<Column> columns;
  u64 rows = 0;
  u64 chunk_rows = 0;     ///< The most rows in one chunk that the operator sees.
  u64 transfer_rows = 0;  ///< The most rows moved in one piece; a chunk may be many pieces.
  u64 streams = 1;
  int staging_threads = 1;
  /// The copied and the decoded columns land whole on the device, and stay there for the rest of the
  /// repetition.
  bool stays = false;
  /// CPU threads read it, so its packed columns are unpacked into host memory first.
  bool is_read_by_cpu = false;

  [[nodiscard]] u64 chunks() const { return rows == 0 ? 1 : ceil_div(rows, chunk_rows); }
  /// Whether the operator may see less than all of it at once.
  [[nodiscard]] bool is_chunked() const { return is_moved() || chunk_rows < rows; }
  /// One piece for each stream to move, and one to be consumed.
  [[nodiscard]] u64 pieces_in_flight() const { return streams + 1; }

  // Each of these holds if it does for any column.
  [[nodiscard]] bool uses(Access access) const;
  [[nodiscard]] bool is_moved() const;
  [[nodiscard]] bool is_packed() const;
  [[nodiscard]] bool is_decoded() const;
  [[nodiscard]] bool is_read_over_link() const;
  /// Whether the link, not GPU memory, limits the first pass.
  [[nodiscard]] bool starts_on_host() const;

  /// The rows of the device buffers that copies land in.
  [[nodiscard]] u64 landing_rows() const {
    return stays ? rows : std::min(rows, pieces_in_flight() * transfer_rows);
  }
  /// The rows of the device buffers that columns are decoded into.
  [[nodiscard]] u64 decoded_rows() const { return stays ? rows : chunk_rows; }
  /// The bytes of one column's landing buffer.
  [[nodiscard]] u64 landing_bytes(const Column& column) const;
  /// The GPU memory of all those buffers.
  [[nodiscard]] u64 device_bytes() const;
  /// What that would be if the input stayed.
  [[nodiscard]] u64 device_bytes_to_stay() const;
  /// The pinned memory that CPU threads fill for one piece.
  [[nodiscard]] u64 staged_piece_bytes() const;
};

struct TransferTimes {
  BusyTime moving;   ///< Chunks were on their way.
  BusyTime waiting;  ///< The kernels had nothing to do until one arrived.
  /// The arrival of the piece that was last sent in this repetition, which the next input follows.
  const Event* last_arrival = nullptr;

  void clear() {
    moving.clear();
    waiting.clear();
    last_arrival = nullptr;
  }
};

/// Brings an input to the kernels, whatever its placement.
class Feed {
 public:
  using Consume = std::function<void(const Chunk&)>;

  virtual ~Feed() = default;

  /// Calls `consume` for each chunk in row order, at least once. The chunk is there for the work that
  /// `consume` queues on `stream`. Each call crosses the link anew, unless the input stays.
  virtual void for_each_chunk(const Stream& stream, const Consume& consume) = 0;

  /// `consume` may call this, to be given no further chunk.
  virtual void stop() {}

  /// For a GPU that shares the input with the CPU: brings one range of at most `transfer_rows` rows, which
  /// starts at a multiple of kPageRows. `finish` follows the last.
  virtual void bring(const Stream& stream, u64 first_row, u64 rows, const Consume& consume) = 0;
  virtual void finish() {}

  /// For a spill: copies ranges, none empty and `transfer_rows` rows at most in all, into one chunk.
  virtual void gather(const Stream& /*stream*/, std::span<const RowRange> /*ranges*/,
                      const Consume& /*consume*/) {
    throw std::logic_error("only copied columns can be gathered");
  }

  /// Forgets an input that stayed, for the next repetition.
  virtual void reset() {}
};

/// So many rows are whole pages in a column of any width.
constexpr u64 kPageRows = 4096;
static_assert(kPageRows % kPackedBlockRows == 0);

/// `sources` hold the shape's columns. `staging` is the memory for `host+staged`. It decodes nothing.
std::unique_ptr<Feed> make_feed(const FeedShape& shape, const std::vector<const Allocation*>& sources,
                                const MemorySpec& staging, TransferTimes& times);

}  // namespace opsweep
