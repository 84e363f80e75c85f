// From a case's `args` to the bytes that a launch takes.
#pragma once

#include <functional>
#include <vector>

#include "harness/experiment/kernel_values.hpp"
#include "harness/module/launch_checks.hpp"

namespace opsweep {

/// Empty if the case has no `args`.
const KernelBinding& binding_of(const Case& c);
const std::vector<Expectation>& expectations_of(const Case& c);

/// Looks up a size that is a name. Throws InputError.
u64 items_of(const Case& c, const Size& size);

/// Of a buffer that is filled.
Column starting_values(const Case& c, const BufferBinding& buffer);

/// The most items from any pointer to the end of its buffer.
u64 max_items(const Case& c);

/// Throws InputError if lengths, offsets and given values disagree.
void check_buffers(const Case& c);

using AddressOf = std::function<const void*(const BufferBinding&)>;
std::vector<KernelArgument> arguments_of(const Case& c, const AddressOf& address_of);

}  // namespace opsweep
