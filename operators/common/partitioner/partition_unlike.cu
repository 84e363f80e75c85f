// The scatters of keys alone, or with a payload of another width. They are a module apart, so that the driver
// compiles them only for those who use them.
#include "operators/common/partitioner/scatter.cuh"

namespace opsweep {

OPSWEEP_SCATTERS(OPSWEEP_UNLIKE_PAIR_ENTRIES, reorder, ReorderWriter)
OPSWEEP_SCATTERS(OPSWEEP_UNLIKE_PAIR_ENTRIES, write_combining, CombiningWriter)

}  // namespace opsweep
