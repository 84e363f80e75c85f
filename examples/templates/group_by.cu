// A group-by that streams its rows into one hash table, as a start for your own.
// opsweep launches the kernels named step1..., step2... in order, and times and verifies them.
// docs/contracts.md explains the declarations, and ptx/contract/jobs.hpp has the job's struct.
#include "ptx/contract/kernels.cuh"

using namespace opsweep::v2;

#ifndef SLOTS_PER_ROW  // The experiment sweeps it. Every row may be a group, so it is 1 or more.
#define SLOTS_PER_ROW 1.5
#endif

__constant__ Module opsweep_group_by_v2{};

using Table = HashTable<Int, u64>;
using Group = Table::Slot;

namespace buffers {
__constant__ Buffer table{.rows_of = "input",
                          .bytes_per_row = SLOTS_PER_ROW * sizeof(Group),
                          .bytes = 4 * sizeof(Group),
                          .is_cleared = true};
}

namespace launches {
__constant__ Launch step1_add{.each_chunk_of = "input"};
}

__device__ Table the_table() { return Table::in(buffers::table.as<Group>(), buffers::table.count<Group>()); }

__global__ void step1_add(GroupBy job) {
  for (u64 row = thread_in_grid(); row < job.input.rows; row += threads_in_grid())
    the_table().add(job.input.column(0)[row], job.input.column(1)[row]);
}

__global__ void step2_collect(GroupBy job) {
  const Table table = the_table();
  for (u64 i = thread_in_grid(); i <= table.size; i += threads_in_grid()) {
    const Group group = table.slots[i];
    if (group.key == 0) continue;
    const u64 out = atomic_add(job.groups, 1);
    job.out_keys[out] = i < table.size ? group.key : 0;  // Key 0 has the extra last slot.
    job.out_sums[out] = group.value;
  }
}
