#pragma once

#include <vector>

#include "harness/experiment/description.hpp"
#include "harness/yaml/field.hpp"

namespace opsweep::reader {

/// For a benchmark with `args`, whose fields these are. Gives a role for each buffer, and moves what can be
/// swept out of `args`: a buffer's placement to `placement.NAME`, a named scalar's value to `args.NAME`.
/// The values of `expect` get the types of their buffers.
std::vector<Role> declare_kernel_names(std::vector<Field>& fields);

/// Whether a map in `args` with a `name` is a buffer, as opposed to a scalar.
bool declares_buffer(const Field& argument);

}  // namespace opsweep::reader
