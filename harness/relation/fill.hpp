#pragma once

#include <cstdint>
#include <string>

#include "harness/relation/column.hpp"
#include "harness/relation/element_type.hpp"

namespace opsweep {

/// How the items of a user's buffer are generated. `first` and `second` are bits of the buffer's type.
struct Fill {
  enum class Shape : std::uint8_t {
    sequence,  ///< From `first` in steps of `second`. Integers wrap.
    uniform,   ///< From `first` to `second`, which only integers reach.
    normal,    ///< With the mean `first` and the standard deviation `second`.
  };

  Shape shape = Shape::sequence;
  std::int64_t first = 0;
  std::int64_t second = 0;

  /// Equal for equal fills.
  [[nodiscard]] std::string text() const;
};

/// Buffers of different names draw independent values from one seed.
Column filled_column(const Fill& fill, const ElementType& type, u64 items, u64 seed, const std::string& name);

}  // namespace opsweep
