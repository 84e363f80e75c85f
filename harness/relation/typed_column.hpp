#pragma once

#include <filesystem>

#include "harness/relation/column_source.hpp"
#include "harness/relation/element_type.hpp"

namespace opsweep {

/// Given values of any element type. `bits` reads them as signed integers of the same width.
struct TypedColumn {
  ElementType type;
  ColumnSource bits;

  /// An array of any shape, row by row. Throws InputError.
  static TypedColumn from_npy(const std::filesystem::path& file);
};

}  // namespace opsweep
