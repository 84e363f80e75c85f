#include "operators/common/partitioner/scatter.cuh"

namespace opsweep {

OPSWEEP_SCATTERS(OPSWEEP_LIKE_PAIR_ENTRIES, direct, DirectWriter)
OPSWEEP_SCATTERS(OPSWEEP_LIKE_PAIR_ENTRIES, reorder, ReorderWriter)
OPSWEEP_SCATTERS(OPSWEEP_LIKE_PAIR_ENTRIES, write_combining, CombiningWriter)

}  // namespace opsweep
