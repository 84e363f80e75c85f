// Stamps out a module's entries, which cannot be templates since the host looks them up by name.
#pragma once

#include "ptx/portable.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and attributes.

/// The kernel `name`, which passes its `Arguments` to the function named last. Both may mention `T`, which is
/// `Type`. `bounds` is a __launch_bounds__, or nothing.
#define OPSWEEP_ENTRY(name, Type, bounds, Arguments, ...)                                 \
  namespace name##_entry {                                                                \
    using T = Type;                                                                       \
    extern "C" __global__ void bounds name(const __grid_constant__ Arguments arguments) { \
      __VA_ARGS__(arguments);                                                             \
    }                                                                                     \
  }

/// `name_4` and `name_8`, for signed integers of so many bytes.
#define OPSWEEP_ENTRIES(name, ...)          \
  OPSWEEP_ENTRY(name##_4, i32, __VA_ARGS__) \
  OPSWEEP_ENTRY(name##_8, i64, __VA_ARGS__)

/// The same, and `name_1` and `name_2`.
#define OPSWEEP_ENTRIES_OF_ANY_WIDTH(name, ...) \
  OPSWEEP_ENTRY(name##_1, i8, __VA_ARGS__)      \
  OPSWEEP_ENTRY(name##_2, i16, __VA_ARGS__)     \
  OPSWEEP_ENTRIES(name, __VA_ARGS__)

// NOLINTEND(bugprone-macro-parentheses)
