// The three ways in which a counted tile of rows reaches its partitions. Between barriers, a scatter calls
// `reserve`, then `place` for each row, then `write_out`.
#pragma once

#include "operators/common/partitioner/arguments.hpp"
#include "ptx/bulk_copy.cuh"
#include "ptx/threads.cuh"

namespace opsweep {

/// What the writers share. A thread looks after up to kMaxPartitionsPerThread digits.
template <class Source, ScatterMethod kMethod>
class TileWriter {
 public:
  using T = typename Source::Key;
  using Row = typename Source::Row;

  __device__ explicit TileWriter(const ScatterArguments<Source>& arguments)
      : arguments_(arguments), layout_(kMethod, arguments.fanout, blockDim.x) {
    for_each_owned([&](u32 /*slot*/, u32 digit) { counts()[digit] = 0; });
  }

  __device__ void start_partition(u32 parent) { first_partition_ = parent * arguments_.fanout; }
  __device__ u32 digit_of(T key) const {
    return arguments_.radix.of_scrambled(key) & (arguments_.fanout - 1);
  }
  __device__ void count(u32 digit) { atomicAdd(&counts()[digit], 1); }
  __device__ void finish_placing() {}
  __device__ void finish_partition() {}

 protected:
  template <class Visit>
  __device__ void for_each_owned(Visit visit) const {
#pragma unroll
    for (u32 slot = 0; slot < kMaxPartitionsPerThread; ++slot) {
      if (const u32 digit = slot * blockDim.x + threadIdx.x; digit < arguments_.fanout) visit(slot, digit);
    }
  }

  /// The answer takes a round trip to L2, so use it as late as possible.
  __device__ void reserve_run(u32 slot, u32 digit, u32 rows) {
    if (rows == 0) return;
    run_begins_[slot] = atomic_add(&arguments_.cursors.front[first_partition_ + digit], rows);
    room_ends_[slot] = __ldg(&arguments_.cursors.bounds[first_partition_ + digit + 1]);
  }
  __device__ bool run_fits(u32 slot, u32 rows) const { return run_begins_[slot] + rows <= room_ends_[slot]; }

  __device__ Row* tile() const { return shared_memory<Row>(); }
  __device__ u32* counts() const { return shared_memory<u32>(layout_.counts); }
  __device__ u32* positions() const { return shared_memory<u32>(layout_.positions); }
  __device__ u64* targets() const { return shared_memory<u64>(layout_.targets); }

  /// The target of a run that has no room. An estimate was wrong, and the pass will be repeated.
  static constexpr u64 kDropped = u64{1} << 63;

  const ScatterArguments<Source>& arguments_;
  ScatterSharedLayout<Row> layout_;
  u32 first_partition_ = 0;
  u64 run_begins_[kMaxPartitionsPerThread]{};
  u64 room_ends_[kMaxPartitionsPerThread]{};
};

template <class Source>
class DirectWriter : public TileWriter<Source, ScatterMethod::direct> {
 public:
  using DirectWriter::TileWriter::TileWriter;

  __device__ void reserve() {
    this->for_each_owned([&](u32 slot, u32 digit) {
      const u32 rows = this->counts()[digit];
      this->reserve_run(slot, digit, rows);
      this->targets()[digit] = this->run_fits(slot, rows) ? this->run_begins_[slot] : this->kDropped;
      this->counts()[digit] = this->positions()[digit] = 0;
    });
  }

  __device__ void place(u32 digit, typename Source::Row row, bool present) {
    if (!present || this->targets()[digit] == this->kDropped) return;
    this->arguments_.output[this->targets()[digit] + atomicAdd(&this->positions()[digit], 1)] = row;
  }

  __device__ void write_out() {}
};

template <class Source>
class ReorderWriter : public TileWriter<Source, ScatterMethod::reorder> {
 public:
  using ReorderWriter::TileWriter::TileWriter;

  __device__ void reserve() {
    u32 mine = 0;
    this->for_each_owned([&](u32 slot, u32 digit) {
      rows_[slot] = this->counts()[digit];
      this->counts()[digit] = 0;
      this->reserve_run(slot, digit, rows_[slot]);
      mine += rows_[slot];
    });
    const BlockSums<u32> sums = block_sums(mine);
    tile_rows_ = sums.total;
    u32 start = first_start_ = sums.before;
    this->for_each_owned([&](u32 slot, u32 digit) {
      this->positions()[digit] = start;
      start += rows_[slot];
    });
  }

  __device__ void place(u32 digit, typename Source::Row row, bool present) {
    const u32 position = atomicAdd(&this->positions()[digit], 1);
    if (present) this->tile()[position] = row;
  }

  __device__ void finish_placing() {
    u32 start = first_start_;
    this->for_each_owned([&](u32 slot, u32 digit) {
      this->targets()[digit] =
          this->run_fits(slot, rows_[slot]) ? this->run_begins_[slot] - start : this->kDropped;
      start += rows_[slot];
    });
  }

  __device__ void write_out() {
#pragma unroll 4
    for (u32 i = threadIdx.x; i < tile_rows_; i += blockDim.x) {
      const auto row = this->tile()[i];
      const u64 target = this->targets()[this->digit_of(row.key)];
      if (target != this->kDropped) this->arguments_.output[target + i] = row;
    }
  }

 private:
  u32 rows_[kMaxPartitionsPerThread]{};
  u32 first_start_ = 0;
  u32 tile_rows_ = 0;
};

/// Writes only whole sectors, each run with one bulk copy. The odd rows wait for the next tile.
template <class Source>
class CombiningWriter : public TileWriter<Source, ScatterMethod::write_combining> {
  using Row = typename Source::Row;
  static constexpr u32 kSector = kRowsPerSector<Row>;

 public:
  using CombiningWriter::TileWriter::TileWriter;

  __device__ void reserve() {
    u32 mine = 0;
    u32 were_held[kMaxPartitionsPerThread];
    this->for_each_owned([&](u32 slot, u32 digit) {
      were_held[slot] = odd_rows(slot);
      rows_[slot] = were_held[slot] + this->counts()[digit];
      this->counts()[digit] = 0;
      this->reserve_run(slot, digit, run_rows(slot));
      mine += round_up(rows_[slot], kSector);
    });
    wait_for_bulk_stores();
    u32 start = first_start_ = block_sums(mine).before;
    this->for_each_owned([&](u32 slot, u32 digit) {
      for_each_odd(were_held[slot], [&](u32 i) { this->tile()[start + i] = held(digit, i); });
      this->positions()[digit] = start + were_held[slot];
      start += round_up(rows_[slot], kSector);
    });
  }

  __device__ void place(u32 digit, Row row, bool present) {
    const u32 position = atomicAdd(&this->positions()[digit], 1);
    if (present) this->tile()[position] = row;
  }

  __device__ void finish_placing() { publish_to_bulk_stores(); }

  __device__ void write_out() {
    const Row* run = this->tile() + first_start_;
    this->for_each_owned([&](u32 slot, u32 digit) {
      if (run_rows(slot) != 0) write_run(slot, digit, run);
      for_each_odd(odd_rows(slot), [&](u32 i) { held(digit, i) = run[run_rows(slot) + i]; });
      run += round_up(rows_[slot], kSector);
    });
  }

  __device__ void finish_partition() {
    this->for_each_owned([&](u32 slot, u32 digit) {
      const u32 rows = odd_rows(slot);
      if (rows == 0) return;
      const u64 end = atomic_add(&this->arguments_.cursors.back[this->first_partition_ + digit], -u64{rows});
      for_each_odd(rows, [&](u32 i) { write_wrapped(digit, end - rows + i, held(digit, i)); });
      rows_[slot] = 0;
    });
    wait_for_bulk_stores();
  }

 private:
  __device__ u32 odd_rows(u32 slot) const { return rows_[slot] % kSector; }
  __device__ u32 run_rows(u32 slot) const { return rows_[slot] - odd_rows(slot); }
  __device__ Row& held(u32 digit, u32 i) const {
    return shared_memory<Row>(this->layout_.held)[i * this->arguments_.fanout + digit];
  }

  template <class Visit>
  __device__ static void for_each_odd(u32 rows, Visit visit) {
#pragma unroll
    for (u32 i = 0; i < kSector - 1; ++i) {
      if (i < rows) visit(i);
    }
  }

  __device__ void write_run(u32 slot, u32 digit, const Row* run) {
    const u64 begin = this->run_begins_[slot];
    u32 rows = run_rows(slot);
    if (!this->run_fits(slot, rows)) {
      // In a dense layout, aligning the start can push a part of the last sector over the end.
      rows -= kSector;
      if (!this->run_fits(slot, rows)) return;
#pragma unroll 1
      for (u32 i = rows; i < rows + kSector; ++i) write_wrapped(digit, begin + i, run[i]);
    }
    if (rows != 0) store_bulk(&this->arguments_.output[begin], run, rows * sizeof(Row));
  }

  /// Treats the partition's room as a ring. Rows far outside it, after a wrong estimate, are dropped.
  __device__ void write_wrapped(u32 digit, u64 position, Row row) const {
    const u64* bounds = &this->arguments_.cursors.bounds[this->first_partition_ + digit];
    const auto room = static_cast<i64>(bounds[1] - bounds[0]);
    auto offset = static_cast<i64>(position - bounds[0]);
    if (offset < 0) offset += room;
    // A room smaller than a sector may be passed more than once.
    for (u32 i = 1; i < kSector; ++i) offset -= offset >= room ? room : 0;
    if (offset >= 0 && offset < room) this->arguments_.output[bounds[0] + offset] = row;
  }

  u32 rows_[kMaxPartitionsPerThread]{};
  u32 first_start_ = 0;
};

}  // namespace opsweep
