// Reads typed values: `{type: T, value: X}`, `{type: T, values: […]}`, `{type: T, file: PATH}` or `PATH.npy`.
#pragma once

#include <cstdint>
#include <vector>

#include "harness/experiment/kernel_values.hpp"
#include "harness/experiment/reader/column_reader.hpp"
#include "harness/yaml/field.hpp"

namespace opsweep::reader {

ElementType read_element_type(const Field& field);

/// The bits of a number that must fit the type.
std::int64_t read_bits(const Field& field, const ElementType& type);

/// Whether it is a map with `value`, `values` or `file`.
bool holds_values(const Field& map);

/// `field` with `type` wherever it names none, so that `3` becomes `{type: i32, value: 3}`.
Field typed(const Field& field, const Field& type);
/// The same with the type of the first of `others`, if that has one.
Field typed_like(const Field& field, const Field& others);

/// Whether `value` is a list or a range, which makes an axis.
bool sweeps_value(const Field& item);
std::uint64_t count_arrays(const Field& item);
/// One, unless the item sweeps its value.
std::vector<Array> read_arrays(const Field& item, ColumnReader& files);
/// Refuses an item that sweeps its value.
Array read_array(const Field& item, ColumnReader& files);

}  // namespace opsweep::reader
