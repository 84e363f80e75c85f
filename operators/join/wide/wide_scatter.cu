// One pass of partitioning rows of any width. A tile is copied to shared memory as it comes, through no
// register, and only a list of its rows is put in order. Blocks take turns: one orders its tile while
// another's arrives.
#include "operators/common/pair_tile.cuh"
#include "operators/join/wide/arguments.hpp"
#include "ptx/entry.cuh"

namespace opsweep {
namespace {

template <class Source>
class WideScatter {
  using T = typename Source::Key;

 public:
  __device__ explicit WideScatter(const WideScatterArguments<Source>& arguments)
      : arguments_(arguments),
        row_words_(arguments.format.bytes() / sizeof(u32)),
        layout_(arguments.fanout, arguments.tile_rows, arguments.format.bytes()) {}

  __device__ void take(u32 parent, u64 first, u32 rows) const {
    if (threadIdx.x < arguments_.fanout) counts()[threadIdx.x] = 0;
    load_tile(arguments_.source, first, rows);
    __syncthreads();
    for_each_row(rows, [&](u32 row) { atomicAdd(&counts()[digit_of(row)], 1); });
    __syncthreads();
    order_rows(parent, rows);
    __syncthreads();
    write_out(rows);
    __syncthreads();
  }

 private:
  /// The target of a run that has no room. An estimate was wrong, and the pass will be repeated.
  static constexpr u64 kDropped = u64{1} << 63;

  template <class Visit>
  __device__ static void for_each_row(u32 rows, Visit visit) {
#pragma unroll 4
    for (u32 row = threadIdx.x; row < rows; row += blockDim.x) visit(row);
  }

  __device__ u64* targets() const { return shared_memory<u64>(); }
  __device__ u32* words() const { return shared_memory<u32>(layout_.rows); }
  /// Each entry has a digit above a row's number.
  __device__ u32* order() const { return shared_memory<u32>(layout_.order); }
  __device__ u32* counts() const { return shared_memory<u32>(layout_.counts); }

  template <class V>
  __device__ V& field(u32 row, u32 offset = 0) const {
    const u32 word = offset / sizeof(u32);
    return *reinterpret_cast<V*>(words() + row * row_words_ + word);
  }
  __device__ u32 digit_of(u32 row) const {
    return arguments_.radix.of_scrambled(field<T>(row)) & (arguments_.fanout - 1);
  }

  template <class V>
  __device__ void load_column(const std::byte* column, u64 first, u32 rows, u32 offset) const {
    const V* values = reinterpret_cast<const V*>(column) + first;
    for_each_row(rows, [&](u32 row) { copy_to_shared(&field<V>(row, offset), values + row); });
  }

  __device__ void load_tile(const WideRows<T>& columns, u64 first, u32 rows) const {
    const RowFormat& format = arguments_.format;
    load_column<T>(columns.keys, first, rows, 0);
    for (u32 i = 0; i < format.payloads && !format.holds_handles; ++i) {
      if (format.payload_bytes == 4) {
        load_column<i32>(columns.payloads.columns[i], first, rows, format.offset_of(i));
      } else {
        load_column<i64>(columns.payloads.columns[i], first, rows, format.offset_of(i));
      }
    }
    wait_for_copies_to_shared();
    // These are the rows that this thread has copied itself.
    for_each_row(rows, [&](u32 row) {
      field<T>(row) = static_cast<T>(scrambled(field<T>(row)));
      if (format.holds_handles) field<T>(row, sizeof(T)) = static_cast<T>(first + row);
    });
  }

  __device__ void load_tile(const WidePartitions<T>& partitions, u64 first, u32 rows) const {
    const u32* source = reinterpret_cast<const u32*>(partitions.keys) + first * row_words_;
    for_each_row(rows * row_words_, [&](u32 word) { copy_to_shared(words() + word, source + word); });
    wait_for_copies_to_shared();
  }

  /// Also takes room for each digit's run, the answer to which is not needed until the rows are in order.
  __device__ void order_rows(u32 parent, u32 rows) const {
    const u32 digit = threadIdx.x;
    const u32 partition = parent * arguments_.fanout + digit;
    const u32 run_rows = digit < arguments_.fanout ? counts()[digit] : 0;
    RowRange room;
    if (run_rows != 0) {
      room = {atomic_add(&arguments_.cursors.front[partition], run_rows),
              __ldg(&arguments_.cursors.bounds[partition + 1])};
    }
    const u32 start = block_sums(run_rows).before;
    if (run_rows != 0) counts()[digit] = start;
    __syncthreads();
    for_each_row(rows, [&](u32 row) {
      const u32 its_digit = digit_of(row);
      order()[atomicAdd(&counts()[its_digit], 1)] = its_digit << 16 | row;
    });
    if (run_rows != 0)
      targets()[digit] = room.begin + run_rows <= room.end ? (room.begin - start) * row_words_ : kDropped;
  }

  /// Neighbouring threads write neighbouring words, and each keeps to the same word of its rows.
  __device__ void write_out(u32 rows) const {
    const u32 rows_at_once = blockDim.x / row_words_;
    const u32 word = threadIdx.x % row_words_;
    if (threadIdx.x >= rows_at_once * row_words_) return;
#pragma unroll 4
    for (u32 position = threadIdx.x / row_words_; position < rows; position += rows_at_once) {
      const u32 entry = order()[position];
      const u64 target = targets()[entry >> 16];
      const u32 value = words()[(entry & 0xffff) * row_words_ + word];
      if (target != kDropped) arguments_.output[target + (position * row_words_ + word)] = value;
    }
  }

  const WideScatterArguments<Source>& arguments_;
  u32 row_words_;
  WideScatterLayout layout_;
};

template <class Source>
__device__ void scatter_rows(const WideScatterArguments<Source>& arguments) {
  if (!arguments.only_if.is_null() && arguments.only_if[0] == 0) return;
  const WideScatter<Source> scatter(arguments);
  const auto rows_before = [&](u32 partition) { return arguments.source.rows_before(partition); };
  for_each_share(arguments.source, rows_before, [&](u32 parent, RowRange range) {
    for (u64 first = range.begin; first < range.end; first += arguments.tile_rows)
      scatter.take(parent, first, min(range.end - first, u64{arguments.tile_rows}));
  });
}

}  // namespace

#define OPSWEEP_BOUNDS __launch_bounds__(kWideScatterThreads, 2)
OPSWEEP_ENTRIES(scatter_columns, OPSWEEP_BOUNDS, WideScatterArguments<WideRows<T>>, scatter_rows)
OPSWEEP_ENTRIES(scatter_partitions, OPSWEEP_BOUNDS, WideScatterArguments<WidePartitions<T>>, scatter_rows)

}  // namespace opsweep
