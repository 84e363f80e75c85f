#pragma once

#include "harness/experiment/kernel_values.hpp"
#include "harness/experiment/reader/column_reader.hpp"
#include "harness/yaml/field.hpp"

namespace opsweep::reader {

// Both take the fields that `declare_kernel_names` has left.

/// `roles` are those that it gave.
KernelBinding read_binding(const Field& args, const std::vector<Role>& roles, ColumnReader& files);
Expectations read_expectations(const Field& expect, ColumnReader& files);

}  // namespace opsweep::reader
