// The driver calls that opsweep's own modules and users' modules share.
#pragma once

#include <cuda.h>

#include <cstdint>
#include <string>

namespace opsweep {

/// Loads PTX or a cubin. A failure's message holds the driver's log.
CUmodule load_code(const std::string& code, const std::string& name);

/// The entry may use `shared_bytes_per_block`, static and dynamic together.
CUfunction find_function(CUmodule module, const std::string& entry, const std::string& module_name,
                         std::uint32_t shared_bytes_per_block);

}  // namespace opsweep
