// NVRTC has no standard library. These stand in for the headers that kernels commonly include.
#pragma once

#include <array>

namespace opsweep {

struct StandardHeader {
  const char* name;
  const char* text;
};

inline constexpr std::array kStandardHeaders = std::to_array<StandardHeader>({
    {"stdint.h", R"(#pragma once
#include <cuda/std/cstdint>
using cuda::std::int8_t, cuda::std::int16_t, cuda::std::int32_t, cuda::std::int64_t, cuda::std::intptr_t;
using cuda::std::uint8_t, cuda::std::uint16_t, cuda::std::uint32_t, cuda::std::uint64_t, cuda::std::uintptr_t;
)"},
    {"cstdint", R"(#pragma once
#include <cstddef>
#include <stdint.h>
namespace std {
using ::int8_t, ::int16_t, ::int32_t, ::int64_t, ::intptr_t;
using ::uint8_t, ::uint16_t, ::uint32_t, ::uint64_t, ::uintptr_t;
}
)"},
    {"stddef.h", "#include <cuda/std/cstddef>\n"},
    {"cstddef", R"(#pragma once
#include <cuda/std/cstddef>
namespace std { using cuda::std::size_t, cuda::std::ptrdiff_t, cuda::std::nullptr_t; }
)"},
    {"type_traits", "#include <cuda/std/type_traits>\nnamespace std { using namespace cuda::std; }\n"},
    {"limits", "#include <cuda/std/limits>\nnamespace std { using namespace cuda::std; }\n"},
    {"utility", "#include <cuda/std/utility>\nnamespace std { using namespace cuda::std; }\n"},
    {"cmath", "#include <cuda/std/cmath>\nnamespace std { using namespace cuda::std; }\n"},
    {"climits", "#include <cuda/std/climits>\n"},
    {"limits.h", "#include <cuda/std/climits>\n"},
    {"cfloat", "#include <cuda/std/cfloat>\n"},
    {"float.h", "#include <cuda/std/cfloat>\n"},
    // The real one also has the device-wide calls, which are host code.
    {"cub/cub.cuh", R"(#pragma once
#include <cub/block/block_adjacent_difference.cuh>
#include <cub/block/block_discontinuity.cuh>
#include <cub/block/block_exchange.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_shuffle.cuh>
#include <cub/block/block_store.cuh>
#include <cub/thread/thread_load.cuh>
#include <cub/thread/thread_operators.cuh>
#include <cub/thread/thread_store.cuh>
#include <cub/warp/warp_exchange.cuh>
#include <cub/warp/warp_load.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cub/warp/warp_store.cuh>
// Last: in CUDA 12 they define Thrust's version, which makes the others include its host code.
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_radix_rank.cuh>
#include <cub/block/block_radix_sort.cuh>
)"},
    // What a kernel can use of these is built in.
    {"assert.h", ""},
    {"cassert", ""},
    {"cstdio", "#include <cstddef>\nnamespace std { using ::printf; }\n"},
    {"cstdlib", "#include <cstddef>\n"},
    {"cstring", "#include <cstddef>\nnamespace std { using ::memcpy, ::memset; }\n"},
    {"cuda.h", ""},
    {"math.h", ""},
    {"stdio.h", ""},
    {"stdlib.h", ""},
    {"string.h", ""},
});

}  // namespace opsweep
