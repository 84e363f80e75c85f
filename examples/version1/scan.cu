// A scan that counts its matches and then writes them, for version 1 of the contracts.
// opsweep launches the kernels named step1..., step2... in order, and times and verifies them.

// ---- The contract, version 1. Leave its layout as it is. ----

#ifndef OPSWEEP_INT  // opsweep sets it from value_bytes.
#define OPSWEEP_INT int
#endif
using Int = OPSWEEP_INT;
using u64 = unsigned long long;
__device__ Int opsweep_scan_v1;

struct Totals {
  u64 matches;  // Not read for output: bitmap.
  u64 sum;      // Of the matching values, wrapping. Only for output: sum.
};

struct Scan {
  const Int* values;
  u64 rows;
  long long low;  // A row matches if low <= value <= high.
  long long high;
  Totals* totals;        // Starts at zero.
  unsigned* out_bitmap;  // Row r is bit r % 32 of word r / 32. Outputs that are not asked for are null.
  Int* out_values;
  u64* out_row_ids;
  u64 ordered;    // Whether matches must be written in the order of their rows.
  void* scratch;  // Yours to lay out. It starts as garbage.
  u64 scratch_bytes;
};

// ---- Yours from here on. ----

#ifndef UNROLL  // The experiment sweeps it.
#define UNROLL 4
#endif

__device__ u64 warp_sum(u64 value) {
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_xor_sync(~0U, value, distance);
  return value;
}

// Each warp takes one stretch of the rows, 32 at a time.
struct Warp {
  __device__ explicit Warp(const Scan& scan) {
    const u64 stretch = (scan.rows / (u64{gridDim.x} * blockDim.x) + 1) * 32;
    begin = number * stretch;
    end = min(begin + stretch, scan.rows);
  }

  // Calls visit(row, value, whether it matches, a bit for each lane that has a match) in every lane.
  template <class Visit>
  __device__ void for_each_row(const Scan& scan, Visit visit) const {
    for (u64 first = begin; first < end; first += 32 * UNROLL) {
      Int values[UNROLL];  // Loaded together, so that their latencies overlap.
      for (int i = 0; i < UNROLL; ++i) values[i] = scan.values[min(first + 32 * i + lane, end - 1)];
      for (int i = 0; i < UNROLL; ++i) {
        const u64 row = first + 32 * i + lane;
        const bool hit =
            row < end && static_cast<Int>(scan.low) <= values[i] && values[i] <= static_cast<Int>(scan.high);
        visit(row, values[i], hit, __ballot_sync(~0U, hit));
      }
    }
  }

  unsigned lane = threadIdx.x % 32;
  u64 number = (u64{blockIdx.x} * blockDim.x + threadIdx.x) / 32;
  u64 begin;
  u64 end;
};

extern "C" __global__ void step1_count(Scan scan) {
  const Warp warp(scan);
  u64 matches = 0;
  u64 sum = 0;
  warp.for_each_row(scan, [&](u64 row, Int value, bool hit, unsigned hits) {
    matches += __popc(hits);
    if (hit) sum += value;
    if (scan.out_bitmap != nullptr && warp.lane == 0 && row < warp.end) scan.out_bitmap[row / 32] = hits;
  });
  sum = warp_sum(sum);
  if (warp.lane != 0) return;
  static_cast<u64*>(scan.scratch)[warp.number] = matches;
  atomicAdd(&scan.totals->matches, matches);
  atomicAdd(&scan.totals->sum, sum);
}

extern "C" __global__ void step2_write(Scan scan) {
  if (scan.out_values == nullptr && scan.out_row_ids == nullptr) return;
  const Warp warp(scan);
  u64 next = 0;
  for (u64 other = warp.lane; other < warp.number; other += 32)
    next += static_cast<u64*>(scan.scratch)[other];
  next = warp_sum(next);
  warp.for_each_row(scan, [&](u64 row, Int value, bool hit, unsigned hits) {
    const u64 out = next + __popc(hits & ((1U << warp.lane) - 1));
    if (hit && scan.out_values != nullptr) scan.out_values[out] = value;
    if (hit && scan.out_row_ids != nullptr) scan.out_row_ids[out] = row;
    next += __popc(hits);
  });
}
