#pragma once

#include <cstdint>
#include <istream>
#include <string_view>
#include <utility>

#include "harness/relation/element_type.hpp"

namespace opsweep {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

struct NpyHeader {
  std::uint64_t rows = 0;
  std::uint64_t data_offset = 0;
  int value_bytes = 0;
  bool is_unsigned = false;
};

/// Reads the header of a one-dimensional array of little-endian integers, format version 1, 2 or 3.
/// Anything else is an InputError that gives the cause and the fix, and calls the file `name`.
NpyHeader read_npy_header(std::istream& in, std::string_view name);

/// The same for an array of any element type and shape, whose `rows` are all its items.
std::pair<NpyHeader, ElementType> read_npy_array_header(std::istream& in, std::string_view name);

}  // namespace opsweep
