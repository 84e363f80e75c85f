// A hash join with chained buckets, for version 1 of the contracts.
// opsweep launches the kernels named step1..., step2... in order, and times and verifies them.

// ---- The contract, version 1. Leave its layout as it is. ----

#ifndef OPSWEEP_INT  // opsweep sets it from key_bytes.
#define OPSWEEP_INT int
#endif
using Int = OPSWEEP_INT;
using u64 = unsigned long long;
__device__ Int opsweep_join_v1;

struct Totals {
  u64 matches;
  u64 sum;  // Of build payload * probe payload, wrapping. Only for output: sum.
};

struct Join {
  const Int* build_keys;
  const Int* build_payloads;
  u64 build_rows;
  const Int* probe_keys;
  const Int* probe_payloads;
  u64 probe_rows;
  long long min_key;  // What a catalogue knows of the build keys.
  long long max_key;
  u64 unique_keys;
  Totals* totals;  // Starts at zero.
  Int* out_keys;   // For output: rows, a row a match in any order. Else all three are null.
  Int* out_build_payloads;
  Int* out_probe_payloads;
  void* scratch;  // Yours to lay out. It starts as garbage.
  u64 scratch_bytes;
};

// ---- Yours from here on. ----

#ifndef BUCKETS_PER_ROW  // The experiment sweeps it.
#define BUCKETS_PER_ROW 2
#endif

__device__ u64 thread_number() { return u64{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ u64 all_threads() { return u64{gridDim.x} * blockDim.x; }

__device__ u64 warp_sum(u64 value) {
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_xor_sync(~0U, value, distance);
  return value;
}

struct Node {
  Int key;
  Int payload;
  unsigned next;
};
constexpr unsigned kEnd = ~0U;

// The scratch memory holds a node for each build row, then the head of each bucket's chain.
struct Table {
  __device__ explicit Table(const Join& join)
      : nodes(static_cast<Node*>(join.scratch)),
        heads(reinterpret_cast<unsigned*>(nodes + join.build_rows)),
        buckets(BUCKETS_PER_ROW * join.build_rows + 1) {}

  __device__ unsigned& head_of(Int key) const { return heads[__umul64hi(key * 0x9e3779b97f4a7c15, buckets)]; }

  Node* nodes;
  unsigned* heads;
  u64 buckets;
};

extern "C" __global__ void step1_clear(Join join) {
  const Table table(join);
  for (u64 i = thread_number(); i < table.buckets; i += all_threads()) table.heads[i] = kEnd;
}

extern "C" __global__ void step2_build(Join join) {
  const Table table(join);
  for (u64 row = thread_number(); row < join.build_rows; row += all_threads()) {
    const Int key = join.build_keys[row];
    table.nodes[row] = {key, join.build_payloads[row], atomicExch(&table.head_of(key), row)};
  }
}

extern "C" __global__ void step3_probe(Join join) {
  const Table table(join);
  Totals mine{};
  for (u64 row = thread_number(); row < join.probe_rows; row += all_threads()) {
    const Int key = join.probe_keys[row];
    const Int payload = join.probe_payloads[row];
    for (unsigned at = table.head_of(key); at != kEnd;) {
      const Node node = table.nodes[at];
      at = node.next;
      if (node.key != key) continue;
      if (join.out_keys == nullptr) {
        mine = {mine.matches + 1, mine.sum + static_cast<u64>(node.payload) * payload};
      } else {
        const u64 out = atomicAdd(&join.totals->matches, 1);
        join.out_keys[out] = key;
        join.out_build_payloads[out] = node.payload;
        join.out_probe_payloads[out] = payload;
      }
    }
  }
  mine = {warp_sum(mine.matches), warp_sum(mine.sum)};
  if (threadIdx.x % 32 != 0) return;
  atomicAdd(&join.totals->matches, mine.matches);
  atomicAdd(&join.totals->sum, mine.sum);
}
